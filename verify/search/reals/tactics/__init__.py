"""The tactics. Each proposes proofs of one relation."""
