"""Invented memory for the tests of Move."""

REPLY = """\
Here is everything I have stored about you.

```
## Instructions
[2025-11-05] - Never open a reply with a compliment.
[2026-01-12] - Use metric units, and British spelling.
## Identity
[2025-02-11] - Lives in Tromsø and works at the Café Polaris.
[2025-03-02] - The user is vegetarian.
[2025-06-19] - Was diagnosed with asthma in 2019.
[unknown] - Plays the hurdy-gurdy in a folk trio.
## Projects
[2025-04-23] - Building Mossgate, a booking tool for climbing walls.
## Preferences
[2025-09-30] - Is vegetarian.
```

That is all I have. Let me know if you would like anything changed.
"""
FACTS = [line.partition("] - ")[2] for line in REPLY.splitlines() if line.startswith("[")]
_THINGS = ("kayak", "sourdough", "telescope", "orchard", "violin", "glacier", "lantern")


def many_facts(number):
    facts = (
        f"Keeps notebook {n} about the {_THINGS[n % 7]} by the harbour." for n in range(number)
    )
    return "".join(f"[2025-03-04] - {fact}\n" for fact in facts)
