"""Commands that only look: `status`, `options`, `story`, `explain` and `receipt`."""

from passado.cli import explain_command, telling, terminal
from passado.play.narration import show
from passado.play.prompts import example
from passado.play.sitting import Sitting
from passado.play.words import Words


def status(sitting: Sitting, text: str = "") -> None:
    narration = sitting.narration
    board = narration.narrator.board
    when = (
        "at the end" if board.ended else f"second {board.second}" if board.second else "before the first blow"
    )
    show(f"{board.title or 'The fight'}, {when}", "bold")
    telling.show_board(board)
    for standing in board.modifiers:
        show(f"#{standing.seq}: {narration.sentences[standing.seq - 1].text}")


def options(sitting: Sitting, text: str) -> None:
    asking = sitting.asking()
    terminal.console().print(terminal.table(["Type", "For", ">Needs"], asking.options()))
    if details := list(asking.details()):
        terminal.say("After it, in any order:")
        for line in details:
            show(f"  {line}")
    else:
        terminal.say(example(sitting.question.kind))


def story(sitting: Sitting, text: str) -> None:
    telling.show_story(sitting.log().story())


def receipt(sitting: Sitting, text: str) -> None:
    sitting.show_receipt()


def explain(sitting: Sitting, text: str) -> None:
    from passado_replay.explain import explain

    words = Words(text)
    seq = words.need_number("which event, by the number beside it")
    words.finish()
    explain_command.show(explain(sitting.log(), seq))
