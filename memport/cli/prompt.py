import click

import memport
from memport.cli import options, terminal


@click.command("prompt")
@click.argument("product", type=options.FormatName("prompted"), metavar="PRODUCT")
def command(product: str) -> None:
    """Print the text that makes a chat product list its memory.

    PRODUCT is chatgpt, claude-ai, gemini, grok or perplexity.

    \b
    Example:
      memport prompt chatgpt
    """
    prompt = memport.prompt(product)
    terminal.hand_over(prompt.text)
    terminal.say(f"\n{prompt.advice}", bold=True)
    terminal.say("Save the reply in a file, then run `memport list FILE` to see what it holds.")
