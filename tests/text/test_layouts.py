"""One reply in each of many languages, laid out in every common way, gives the same memories."""

from itertools import product

import pytest

import memport
from memport.text.chat.scanner import scan_paste

# An opening, two headings with two memories under each, and a sign-off. The vocabulary has no word
# of some of these languages.
REPLIES = {
    "English": "Certainly, this is what I have on you:|Home|Lives over a chemist in Ayr|Shares the flat with a parrot|Work|Drives a gritter in winter|Mends fences the rest of the year|Tell me if any of it is wrong.",
    "German": "Gern, das weiß ich über dich:|Zuhause|Wohnt über einer Apotheke in Ulm|Teilt die Wohnung mit einem Papagei|Arbeit|Fährt im Winter ein Streufahrzeug|Repariert im Sommer alte Zäune|Soll ich etwas ändern?",
    "Spanish": "¡Claro! Esto es lo que tengo guardado.|Casa|Vive encima de una farmacia en Lugo|Comparte piso con un loro|Trabajo|Conduce una quitanieves en invierno|Repara vallas el resto del año|Eso es todo lo que recuerdo.",
    "Russian": "Конечно, вот что у меня есть:|Дом|Живёт над аптекой в Пскове|Держит дома большого попугая|Работа|Зимой водит снегоуборочную машину|Летом чинит деревянные заборы|Если нужно, могу что-то удалить.",
    "Japanese": "承知しました。内容は次のとおりです：|住まい|小樽の薬局の上に住んでいる|オウムと一緒に暮らしている|仕事|冬は除雪車を運転している|夏は柵の修理をしている|以上です。修正はありますか？",
    "Chinese": "好的，我记得的内容如下：|生活|住在大连一家药店的楼上|和一只鹦鹉一起生活|工作|冬天负责驾驶除雪车|夏天给牧场修理围栏|如需修改，请告诉我。",
    "Arabic": "بالتأكيد، هذا ما أعرفه عنك:|المنزل|يسكن فوق صيدلية في إربد|يعيش مع ببغاء كبير|العمل|يقود كاسحة ثلوج في الشتاء|يصلح الأسوار بقية العام|هل تريد تعديل شيء؟",
    "Welsh": "Wrth gwrs, dyma beth sydd gen i:|Cartref|Mae'n byw uwchben fferyllfa yn y Bala|Rhannu fflat gyda pharot|Gwaith|Gyrru lori raeanu yn y gaeaf|Trwsio ffensys weddill y flwyddyn|Hoffet ti newid rhywbeth?",
    "Lithuanian": "Žinoma! Štai ką apie jus žinau.|Namai|Gyvena virš vaistinės Alytuje|Butu dalijasi su papūga|Darbas|Žiemą vairuoja sniego valytuvą|Vasarą taiso senas tvoras|Ar norite ką nors pakeisti?",
}
SOUND_LIKE_TALK = [
    "I have no saved passwords in Chrome.",
    "Let me know if you spot a typo!",
    "Can you keep the complete list of my books?",
    "Tiene guardada la lista completa de sus libros.",
    "記憶術の本を書いている。",
]
MARKERS = ["- ", "• ", "{n}. ", "[2026-01-0{n}] - ", "- 2026-01-0{n}: ", ""]
HEADINGS = [None, "## {}", "**{}**", "{}:", "{}"]


def layouts(language):
    """Yield the choices that make each layout, its text, and the memories in it."""
    opening, first, a, b, second, c, d, closing = REPLIES[language].split("|")
    stop = "。" if language in ("Japanese", "Chinese") else "."
    choices = (MARKERS, HEADINGS, ("", stop), ("\n", "\n\n"), ("", "```\n"), (0, 1), (0, 1))
    for marker, heading, end, gap, fence, opens, closes in product(*choices):
        memories = [text + end for text in (a, b, c, d)]
        lines = [marker.format(n=n) + text for n, text in enumerate(memories, 1)]
        groups = (
            [[heading.format(first), *lines[:2]], [heading.format(second), *lines[2:]]]
            if heading
            else [lines]
        )
        body = fence + "\n\n".join(map(gap.join, groups)) + "\n" + fence
        yield (
            (marker, heading, end, gap, fence, opens, closes),
            f"{opening}\n\n" * opens + body + f"\n{closing}\n" * closes,
            memories,
        )


@pytest.mark.parametrize("language", REPLIES)
def test_no_layout_loses_a_memory_and_marked_ones_give_nothing_else(language):
    for (marker, *_, opens, closes), text, memories in layouts(language):
        found = [row.text for row in scan_paste(text).rows if not (row.skip or row.style)]
        assert set(memories) <= set(found), text
        assert found == memories or not marker or closes > opens, text


@pytest.mark.parametrize("marker", ["- ", "[2026-01-02] "])
@pytest.mark.parametrize("is_reply", [False, True])
def test_plain_lines_among_marked_ones_are_kept(marker, is_reply):
    said = ["Owns a lurcher.", "Married to Paulo.", "Wohnt in Kiel.", "Drives an old van."]
    for marks in product((marker, ""), repeat=len(said)):
        text = "\n".join(map(str.__add__, marks, said))
        if is_reply:
            text = f"Here's what I remember:\n\n{text}\n\nLet me know if you want changes."
        assert [entry.text for entry in memport.read(text.encode()).entries] == said, text


@pytest.mark.parametrize("marker", MARKERS[:-1])
@pytest.mark.parametrize("position", range(3))
def test_a_record_that_sounds_like_talk_is_kept(marker, position):
    for memory in SOUND_LIKE_TALK:
        said = ["Lives in Ayr.", "Drives a gritter."]
        said.insert(position, memory)
        body = "".join(f"{marker.format(n=n)}{text}\n" for n, text in enumerate(said, 1))
        text = f"Here's what I remember:\n\n{body}\nLet me know if you want changes."
        assert [entry.text for entry in memport.read(text.encode()).entries] == said
