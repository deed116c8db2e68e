"""Sentences that a chapter builds from its results."""

from collections.abc import Iterable

from committee.replication.verdicts import Claim


def say(text: str) -> None:
    """Show Markdown as a paragraph of the chapter."""
    from IPython.display import display

    display({"text/markdown": text, "text/plain": text}, raw=True)


def say_verdicts(claims: Iterable[Claim]) -> None:
    """Show each claim with its verdict, and the evidence and rule behind it."""
    say("\n\n".join(map(_paragraph, claims)))


def _paragraph(claim: Claim) -> str:
    details = {"Ours": claim.ours, "Published": claim.published, "Rule": claim.rule, "We ran": claim.protocol}
    lines = [f"- {label}: {text.rstrip('.')}." for label, text in details.items()]
    return "\n".join([f"**Claim {claim.number}: {claim.verdict}.** *{claim.statement}*", "", *lines])
