import verify
from verify.engine.library import Library
from verify.papers.claims.loading import Loaded
from verify.papers.run.agenda import Agenda
from verify.papers.run.running import Settings, select


def agenda_of_a_chain():
    base = verify.Claim("base", "exp(x) >= 1 + x")
    outside = verify.Claim("outside", "exp(x) > x", steps=[base])
    middle = verify.Claim("middle", "exp(x) >= x", steps=[outside])
    top = verify.Claim("top", "exp(x) + 1 >= x", steps=[middle.at(x="x")])
    claims = [verify.Claim("alone", "x <= x"), top, middle, base, verify.Claim("unreadable", "x <=")]
    return Agenda(select([Loaded("mine", verify.Source("Mine", claims))]), Settings(), Library())


def test_other_work_is_taken_while_a_cited_claim_is_open():
    agenda = agenda_of_a_chain()
    assert [agenda.take().job.item.id for _ in range(5)] == ["base", "alone", "unreadable", "middle", "top"]


def test_a_chain_goes_on_as_soon_as_it_can():
    agenda = agenda_of_a_chain()
    agenda.take().promise.set_result(None)
    assert [agenda.take().job.item.id for _ in range(2)] == ["middle", "alone"]
