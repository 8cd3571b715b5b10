import click

from memport.cli import options, terminal
from memport.formats import FORMATS
from memport.text import templates

_PRODUCTS = sorted(name for name, format in FORMATS.items() if format.prompt)


@click.command()
@click.argument("product", type=options.FormatName(_PRODUCTS, "prompted"), metavar="PRODUCT")
def prompt(product: str) -> None:
    """Print the text that makes a chat product list its memory.

    PRODUCT is chatgpt, claude-ai, gemini, grok or perplexity.

    \b
    Example:
      memport prompt chatgpt
    """
    terminal.hand_over(templates.render("prompt.j2", product=product))
    terminal.say(f"\n{FORMATS[product].prompt}", bold=True)
    terminal.say("Save the reply in a file, then run `memport list FILE` to see what it holds.")
