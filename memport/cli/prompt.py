"""The `prompt` command prints the text that asks a chat product for its memory."""

import click

import memport
from memport.cli import inputs, options, terminal
from memport.errors import MemportError


@click.command("prompt")
@click.argument("product", type=options.FormatName("prompted"), metavar="PRODUCT")
@click.option("--copy", is_flag=True, help="Put it on the clipboard instead.")
def command(product: str, copy: bool) -> None:
    """Print the text that makes a chat product list its memory.

    PRODUCT is chatgpt, claude-ai, gemini, grok or perplexity.

    \b
    Example:
      memport prompt chatgpt
    """
    prompt = memport.prompt(product)
    if not copy:
        terminal.hand_over(prompt.text)
    elif not inputs.copy_to_clipboard(prompt.text):
        raise MemportError(f"{inputs.NO_CLIPBOARD}, or leave out --copy.")
    terminal.say(f"Copied. {prompt.advice}" if copy else f"\n{prompt.advice}", bold=True)
    terminal.say("Save the reply in a file, then run `memport list FILE` to see what it holds.")
