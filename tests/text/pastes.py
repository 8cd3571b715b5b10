"""Model-written, model-labelled pastes: each text, and exactly the memories that it holds."""

PASTES = {
    "german-dotted-dates": (
        """Gerne! Hier sind alle Erinnerungen, die ich über dich gespeichert habe:

**Persönliches**
- 23.04.2025: Wohnt in einem Fachwerkhaus bei Celle.
- 17.11.2025: Spielt Tuba im Posaunenchor.

**Arbeit**
- ohne Datum: Leitet eine kleine Druckerei.

Das ist alles, was gespeichert ist. Soll ich etwas löschen?
""",
        [
            ("Wohnt in einem Fachwerkhaus bei Celle.", "2025-04-23"),
            ("Spielt Tuba im Posaunenchor.", "2025-11-17"),
            ("Leitet eine kleine Druckerei.", None),
        ],
    ),
    "french-table": (
        """Voici ce que j'ai en mémoire :

| Date | Catégorie | Souvenir |
|:-----|:----------|:---------|
| 3 février 2026 | Travail | Restaure des vitraux à Chartres |
| mars 2026 | Travail | Cherche un apprenti |
| inconnue | Goûts | Ne boit pas de café |

Dis-moi si tu veux que je corrige quelque chose !
""",
        [
            ("Restaure des vitraux à Chartres", "2026-02-03"),
            ("Cherche un apprenti", "2026-03"),
            ("Ne boit pas de café", None),
        ],
    ),
    "japanese-fenced": (
        """承知しました。保存されている内容は次のとおりです。

```
【指示】
・[2025年6月2日] 敬語は使わないでほしい。
・[不明] 単位はメートル法で。

【プロフィール】
・[2025年7月] 函館で昆布漁をしている。
```

ほかにご希望があればお知らせください。
""",
        [
            ("敬語は使わないでほしい。", "2025-06-02"),
            ("単位はメートル法で。", None),
            ("函館で昆布漁をしている。", "2025-07"),
        ],
    ),
    "two-fences-second-unclosed": (
        """Part one:

```text
[Jan 5, 2026] - Keeps a logbook of tram numbers.
[Jan 9, 2026] - Here is where the spare key lives: behind the rain butt.
```

That hit my length limit, so here is the rest.

```text
[12 February 2026] - The cause of the boiler noise is still unknown.
[unknown] - Dislikes the word "utilise".
""",
        [
            ("Keeps a logbook of tram numbers.", "2026-01-05"),
            ("Here is where the spare key lives: behind the rain butt.", "2026-01-09"),
            ("The cause of the boiler noise is still unknown.", "2026-02-12"),
            ('Dislikes the word "utilise".', None),
        ],
    ),
    "select-all-page": (
        """Skip to content
Chat history
New chat
Sourdough schedule
Tax forms
You said:
List what you remember. Use lines like this:
[YYYY-MM-DD] - the memory
ChatGPT said:
Sure, here you go.

text
Copy code
[2026-03-01] - Is learning to weld aluminium.
[2026-03-18] - Rents a garage in Leith.
That's the full list.

Ask anything
ChatGPT can make mistakes. Check important info.
""",
        [
            ("Is learning to weld aluminium.", "2026-03-01"),
            ("Rents a garage in Leith.", "2026-03-18"),
        ],
    ),
    "plain-list-with-bait": (
        """Here is a thing I always forget: bins go out on Tuesday.
My blood group is unknown.
No dairy, please.
That's all the cardio I do: one walk a day.
Has a good memory for faces.
""",
        [
            ("Here is a thing I always forget: bins go out on Tuesday.", None),
            ("My blood group is unknown.", None),
            ("No dairy, please.", None),
            ("That's all the cardio I do: one walk a day.", None),
            ("Has a good memory for faces.", None),
        ],
    ),
    "ambiguous-and-clear-slashes": (
        """[03/04/2025] - Bought a lathe.
[25/04/2025] - Sold the bandsaw.
[04/27/2025] - Booked a turning course.
[2025-02-30] - Opened a timber account.
""",
        [
            ("[03/04/2025] - Bought a lathe.", None),
            ("Sold the bandsaw.", "2025-04-25"),
            ("Booked a turning course.", "2025-04-27"),
            ("[2025-02-30] - Opened a timber account.", None),
        ],
    ),
    "spanish-trailing-dates": (
        """Mis recuerdos de ChatGPT

1) Cultiva azafrán en Consuegra (14 de octubre de 2025)
2) Prefiere respuestas sin emojis (2 de enero de 2026)
3) Tiene dos galgos (mayo de 2026)
""",
        [
            ("Cultiva azafrán en Consuegra", "2025-10-14"),
            ("Prefiere respuestas sin emojis", "2026-01-02"),
            ("Tiene dos galgos", "2026-05"),
        ],
    ),
    "emoji-headings": (
        """Absolutely — here's a tidy rundown 👇

### 🧑 About you
- You're a night-shift radiographer.
- You live on a narrowboat.

### 🛠️ Projects
- **Lockfinder**: a map of canal locks.
  - Uses OpenStreetMap data
  - Ships as a PWA

---

✅ Want me to forget any of these?
""",
        [
            ("You're a night-shift radiographer.", None),
            ("You live on a narrowboat.", None),
            (
                "**Lockfinder**: a map of canal locks.\n- Uses OpenStreetMap data\n- Ships as a PWA",
                None,
            ),
        ],
    ),
    "code-inside-a-memory": (
        """````
[2026-04-02] - Starts every script with:
  ```sh
  set -euo pipefail

  # no tracing
  ```
[2026-04-03] - Uses zsh at home.
````
""",
        [
            (
                "Starts every script with:\n```sh\nset -euo pipefail\n\n# no tracing\n```",
                "2026-04-02",
            ),
            ("Uses zsh at home.", "2026-04-03"),
        ],
    ),
    "months-as-headings": (
        """# Memory timeline

## March 2026
* Adopted a three-legged cat.
* Moved to Tartu.

## April 2026
* Began Estonian lessons.
""",
        [
            ("Adopted a three-legged cat.", "2026-03"),
            ("Moved to Tartu.", "2026-03"),
            ("Began Estonian lessons.", "2026-04"),
        ],
    ),
    "russian-dashes": (
        """Конечно! Вот что я о вас помню.

— 5 марта 2026 — Работает смотрителем маяка.
— 19 апреля 2026 — Просит отвечать кратко.

Это полный список.
""",
        [("Работает смотрителем маяка.", "2026-03-05"), ("Просит отвечать кратко.", "2026-04-19")],
    ),
    "korean-evidence": (
        """1. 인구통계 정보
* 사용자는 부산에서 제빵사로 일한다.
    * 근거: "새벽 네 시에 출근해요." 날짜: [2026-02-11].

2. 관심사
* 사용자는 바다 낚시를 즐긴다.
    * 근거: "주말마다 방파제에 가요." 날짜: [2026-03-07].

가져온 출처: ChatGPT
""",
        [
            ("사용자는 부산에서 제빵사로 일한다.", "2026-02-11"),
            ("사용자는 바다 낚시를 즐긴다.", "2026-03-07"),
        ],
    ),
    "tab-separated": (
        "Date\tMemory\n2026-01-04\tRepairs accordions.\n2026-01-20\tAllergic to wasp stings.\n",
        [("Repairs accordions.", "2026-01-04"), ("Allergic to wasp stings.", "2026-01-20")],
    ),
    "quoted-in-an-email": (
        """> Here are your saved memories:
>
> - [2026-05-01] - Coaches under-12 hockey.
> - [2026-05-06] - Drives a 1998 Volvo.
""",
        [("Coaches under-12 hockey.", "2026-05-01"), ("Drives a 1998 Volvo.", "2026-05-06")],
    ),
    "saved-labels": (
        """• Collects enamel signs (saved 2026-06-09)
• Wedding anniversary (14 August 2011)
• Prefers trains to flights
• Is writing a novel about salt — added: July 3rd, 2026
""",
        [
            ("Collects enamel signs", "2026-06-09"),
            ("Wedding anniversary (14 August 2011)", None),
            ("Prefers trains to flights", None),
            ("Is writing a novel about salt", "2026-07-03"),
        ],
    ),
    "bold-dates": (
        """**2026-02-14** – Teaches sign language on Saturdays.

**2026-02-20** – Wants recipes in grams.

**Undated** – Has a fear of moths.

_Note: I can only see what was saved to memory, not whole chats._
""",
        [
            ("Teaches sign language on Saturdays.", "2026-02-14"),
            ("Wants recipes in grams.", "2026-02-20"),
            ("Has a fear of moths.", None),
        ],
    ),
    "arabic-list": (
        """إليك ما أتذكره عنك:

- يعمل صائغًا في طرابلس.
- يفضل الإجابات القصيرة.

هل تريد تعديل أي شيء؟
""",
        [("يعمل صائغًا في طرابلس.", None), ("يفضل الإجابات القصيرة.", None)],
    ),
    "key-value-table": (
        """| Field | Value |
|---|---|
| Name | Oona Keane |
| Allergies | None |
| Editor | Helix \\| Vim |
""",
        [("Name: Oona Keane", None), ("Allergies: None", None), ("Editor: Helix | Vim", None)],
    ),
    "hard-wrapped-prose": (
        """Work
====
Ragna surveys peat bogs for the county and spends most of the summer in the
field, away from any signal.

Home
====
She shares a house with two bassoonists.
""",
        [
            (
                "Ragna surveys peat bogs for the county and spends most of the summer in the\n"
                "field, away from any signal.",
                None,
            ),
            ("She shares a house with two bassoonists.", None),
        ],
    ),
    "line-added-by-hand": (
        """[2026-07-01] - Grows chillies under lamps.
[2026-07-02] - Uses a standing desk.

also I'm left-handed
""",
        [
            ("Grows chillies under lamps.", "2026-07-01"),
            ("Uses a standing desk.", "2026-07-02"),
            ("also I'm left-handed", None),
        ],
    ),
    "timestamps-and-checkboxes": (
        """memory backup 2026-09-01

2026-08-01T09:30:00Z | Runs a seed swap.
2026-08-15 18:02 | Needs captions on videos.
Mon, Aug 17, 2026 | Year 2020 was spent at sea.
""",
        [
            ("Runs a seed swap.", "2026-08-01"),
            ("Needs captions on videos.", "2026-08-15"),
            ("Year 2020 was spent at sea.", "2026-08-17"),
        ],
    ),
    "dutch-nested-categories": (
        """Natuurlijk, dit heb ik opgeslagen.

- Werk
  - [2026-01-12] - Is sluiswachter in Terneuzen.
- Voorkeuren
  - [onbekend] - Wil geen opsommingstekens.
""",
        [("Is sluiswachter in Terneuzen.", "2026-01-12"), ("Wil geen opsommingstekens.", None)],
    ),
    "json-in-a-fence": (
        """Here's the export as JSON:

```json
[
  {"date": "2026-03-03", "memory": "Breeds axolotls."},
  {"date": null, "memory": "Reads in Welsh."}
]
```
""",
        [("Breeds axolotls.", "2026-03-03"), ("Reads in Welsh.", None)],
    ),
}
