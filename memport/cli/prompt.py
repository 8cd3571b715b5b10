import click

from memport.cli import options, terminal
from memport.formats import FORMATS
from memport.text import templates


@click.command("prompt")
@click.argument("product", type=options.FormatName("prompted"), metavar="PRODUCT")
def command(product: str) -> None:
    """Print the text that makes a chat product list its memory.

    PRODUCT is chatgpt, claude-ai, gemini, grok or perplexity.

    \b
    Example:
      memport prompt chatgpt
    """
    terminal.hand_over(templates.render("prompt.j2", product=product))
    terminal.say(f"\n{FORMATS[product].prompt}", bold=True)
    terminal.say("Save the reply in a file, then run `memport list FILE` to see what it holds.")
