import verify


def verdicts(result):
    return [link["verdict"] for link in result.links]


def test_the_first_wrong_link_is_named_and_gives_the_witness():
    result = verify.prove("(x + 1)**2 == x**2 + 2*x + 1 <= x**2 + 100 <= 5", {"x": "[0, oo)"}, timeout=120)
    assert (result.verdict, verdicts(result)) == ("refuted", ["proved", "refuted", "refuted"])
    assert "link 2, x**2 + 2*x + 1 <= x**2 + 100" in result.reason
    assert result.witness == result.links[1]["witness"] != result.links[2]["witness"]


def test_a_link_with_no_value():
    assert verdicts(verify.prove("x <= x + 1 <= x + 1 + 1/x**2", timeout=120)) == ["proved", "undefined"]


def test_a_proved_chain_has_only_proved_links():
    assert verdicts(verify.prove("0 <= x**2 <= x**2 + 1", timeout=120)) == ["proved", "proved"]


def test_other_claims_have_no_links():
    assert verify.prove("x**2 >= 0 and y**2 >= 0", timeout=120).links is None


def test_the_command_lists_the_links(cli):
    assert "link 2:  refuted  x + 1 <= 1  at x = 1" in cli("prove", "x <= x + 1 <= 1").stdout
