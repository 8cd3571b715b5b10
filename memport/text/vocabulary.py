"""The words that break ties when the structure of a chat reply leaves a doubt.

No list decides alone that a line is no memory. Every phrase has an example in
`tests/text/examples.py`, and `memport.text.words` says how phrases match.
"""

from memport.text.words import Words

# A reply that speaks about itself names memory, and often the parts of its own report.
MEMORY = Words(
    """memory, memories, memori, memoria*, memória*, memorie, memorizz*, mémoire*,
    remember*, saved, stored, about you, about me, export*, erinner*, gespeichert*, souven*,
    enregistr*, recuerd*, guardad*, almacenad*, armazenad*, lembr*, ricord*, salvat*,
    herinner*, opgeslagen, minne, minnen, sparad*, sparat, gemt*, lagre*, muist*, tallenn*,
    pamię*, zapisan*, uložen*, kayıtlı, hafıza*, hatırl*, памят*, пам'ят*, помн*, воспомин*,
    сохран*, збереж*, μνήμ*, ingat*, tersimpan, nhớ, đã lưu, 记忆, 記憶, 记得, 保存, 存储, メモリ, 覚え,
    기억, 메모리, 저장, ذاكر, تذكر, محفوظ, זיכרו, זוכר, שמור, याद, सहेज, ความจำ, บันทึก"""
)
REPORT = Words(
    """here, hier, voici, aquí, aqui, ecco, вот, 以下, everything, that's, hope, complet*,
    complèt*, alles, vollständig*, tout, todo, tudo, tutto, wszystk*, всё, 以上, 全部, 전부,
    entries, list, lista, liste, список, dates, informa*, информаци*, 信息, 情報, 정보, معلومات,
    מידע, जानकारी, settings, einstellungen, paramètres, configura*, impostazioni, настройк*,
    设置, 設定, 설정, chat, chats, чат*, conversa*, 对话, delete*, update*, forget, let me, i can, i'll,
    what i, anything else, nothing else, sorry, sure, end of, record of, these are, those are"""
)
# These start a line such as "Here you go:", which hands the list over and names no subject.
OPENER = Words(
    """here, there you, sure, certainly, of course, okay, ok, as requested, hier, bitte schön,
    bitte sehr, gerne, klar, natürlich, voici, voilà, bien sûr, aquí, aqui, claro, ecco, certo,
    alsjeblieft, oto, вот, конечно, 好的, 以下, 如下, どうぞ, 여기"""
)
# These start an offer or a piece of advice.
ADVICE = Words(
    """if you, would you, you can, you could, wenn du, kannst, si tu, si vous, si quieres, puedes,
    se vuoi, se quiser, als je, если, 如果, 你可以, 如需, ください, 주세요"""
)
# These deny that there is something, and say that a reply is not the whole of it.
NONE = Words(
    """no, none, nothing, not, don't, can't, cannot, n/a, empty, kein*, nicht*, aucun*,
    rien, pas, ningun*, nada, sin, nenhum*, não, sem, nessun*, non, geen, niet*, inga,
    ingen, ei, brak, nie, žádn*, yok, bulunm*, нет, не, немає, δεν, tidak, belum, không,
    chưa, 无, 無, 没有, 沒有, なし, ません, 없, لا توجد, لا يوجد, لا أ, ليس, אין, नहीं, ไม่มี"""
)
MORE = Words(
    """continu*, remain*, incomplete, not the complete, there are more, weiter*, suite,
    продолж*, 继续, 続き, 계속"""
)

# How a memory starts, how a model speaks of itself, and how a person starts an addition.
RECORD_START = Words(
    """user, the user, he, she, they, is, has, likes, prefers, wants, works, lives, uses,
    always, never, 用户, ユーザー, 사용자"""
)
FIRST_PERSON = Words("i, ich, je, tengo, tenho, ik, jag, я, 我, 私")
ADDED_START = Words("you, your, i'm, i am, my, also, ps, p.s")

# The speakers of a chat, and the buttons of its page.
PRODUCT = Words(
    """chatgpt, claude, gemini, grok, copilot, perplexity, deepseek, le chat, meta ai, qwen,
    kimi"""
)
ASSISTANT = Words("assistant, ai, model, response, answer, a")
USER = Words(
    """you, user, me, human, prompt, question, q, ich, moi, du, vous, tú, você, вы, 你, 我,
    あなた"""
)
BUTTON = Words(
    """copy, copy code, copi*, kopi*, копировать, 复制, コピー, 복사, edit, retry, delete,
    delete all, cancel, save, learn more, show thinking"""
)
# On a settings page, a short line with one of these is a control, and any other is a memory.
CONTROL = Words(
    """add, manage, search, sort, examples, terms, löschen, verwalten, supprimer, gérer, eliminar,
    borrar, gestionar, excluir, elimina, verwijderen, usuń, sil, удалить, 删除, 削除, 삭제"""
)

# Dates, and the names of columns and fields.
DATE = Words(
    """date, datum, data, dato, fecha, tarih, дата, 日期, 日付, 날짜, تاريخ, added, created,
    updated, generated, timestamp"""
)
UNKNOWN = Words(
    """unknown, undated, unavailable, unspecified, n/a, unbekannt, ohne, inconnu*, sans,
    desconocid*, desconhecid*, sconosciut*, onbekend, неизвестн*, 未知, 不明"""
)
# After a word of NONE, these mean "unknown" too.
UNSTATED = Words(
    """known, available, specifi*, especific*, provided, angegeben, précisé*, указан*"""
)
TEXT = Words("""content, text, fact, entry, note, statement, instruction, inhalt, conten*, 内容""")
VALUE = Words("value, detail*, valor*, valeur, wert")
CATEGORY = Words(
    """categor*, catégor*, kategor*, категория, topic, section, type, kind, 类别, カテゴリ"""
)
DETAIL = Words("id, source, confidence, tags")
EVIDENCE = Words("evidence, source")

# Headings that give a kind. An entry under none of them is about the user.
INSTRUCTIONS = Words(
    """instruc*, instruç*, instruk*, istruzion*, rules, guidelines, writing style, tone, formatting,
    response, reply, answer, communica*, comunica*, kommunikation*, traits, anweisung*,
    regeln, consignes, règles, reglas, regras, talimat*, ohje*, pokyny, инструкци*,
    інструкці*, οδηγίες, hướng dẫn, 指令, 指示, 지침, 지시, تعليمات, הוראות, הנחיות, निर्देश,
    คำสั่ง"""
)
PROJECTS = Words(
    """proje*, proye*, progett*, prosjekt*, working on, building, ongoing, проект*, проєкт*,
    έργα, dự án, 项目, 專案, プロジェクト, 프로젝트, مشاريع, פרויקט, परियोजना, โครงการ"""
)
IDENTITY = Words("ident*, person*, persön*, profil*, famil*, hobb*, личн*, 身份, 个人, 基本")

# A wish about replies names them, joins a verb of wishing to a matter of style, or is a command.
REPLIES = Words(
    """answers, replies, responses, respond, explanations, emoji*, antwort*, antwoord*,
    répond*, réponse*, respuesta*, explicaciones, responda*, responde, responder, resposta*, rispost*,
    rispond*, svar*, vastau*, odpowiedzi, odpowiada*, odpově*, yanıt*, cevap*, ответы,
    ответов, ответах, отвеча*, відповід*, απαντήσ*, jawab*, jawapan, trả lời, 回答, 回复, 回覆, 返答, 敬語, 답변,
    답해, إجاب, ردود, תשובות, उत्तर, जवाब, คำตอบ"""
)
WISH = Words(
    """prefer*, want*, like, likes, dislike*, hate*, expect*, ask, asks, asked, request*,
    require*, appreciate*, should"""
)
STYLE = Words(
    """answer, reply, response, tone, concise, brief, bullet*, format*, spelling, examples,
    jargon, paragraphs, summar*, step-by-step, units, metric, disclaimers, code, tables, questions,
    feedback, you to, me to, asked me, asked for, assistant, be called, be addressed,
    be told, instructions, options, drafts, measurements, recipes, given in,
    sources, to start, to end, to include"""
)
# These ask something of whoever listens, whatever follows them.
REQUEST = Words(
    """altijd, immer, întotdeauna, 一律, quiere que, quieres que, quer que, abych, vrei să,
    told me to, told me not, asked me to, asked me not, que le, que te, que no, que use,
    que eu, pediste, pidió, pediu, vuole che, vuoi che, preferisce che, veut que, veux que,
    souhaite que, souhaite être, demandé de, gebeten, soll, sollen, wil dat, wilt dat, vill att,
    prosi*, проси*, чтобы я, щоб я, 希望我, 要求, ほしい"""
)
COMMAND = Words(
    """always, never, do not, don't, avoid, please, use, keep, give, show, write, reply,
    respond, answer, ask, skip, explain, call me, address, be, when i, if i, exclude, stop,
    nunca,
    siempre, toujours, bitte, всегда, 请, 請, 不要"""
)

# With no heading to go by, these make a memory a project.
UNDERTAKING = Words(
    """side project, deadline, due, plans to, coming up, in the middle of, gerade, derzeit,
    parhaillaan, momenteel, en train de, に向けて, pregăt*, plánuj*, planen, píše*,
    prepar*, prépar*, vorbereit*, bereitet, bereitest,
    voorbereid*, bereidt, förbered*, przygotow*, připrav*, hazırla*, готови*, готує*, plant, planst,
    planea*, planeja*, planerar, planuje*, планир*, планує*, organis*, organiz*, організ*, организ*,
    baut, baust, bouwt, bygger, buduje*, строи*, schreibt, schreibst, schrijft, skriver, écrit,
    écris, rédige*, pisze*, пише*, arbeitet an, arbeitest an, werkt aan, travaille sur,
    travailles sur, pracuje nad, работает над, работаете над, 正在, 准备, 準備, 计划, 計画, 計劃, 予定,
    준비, 계획, 진행 중, يعمل على, تعمل على, حالي, يخطط, تخطط, מתכנ, तैयारी, sedang, đang, กำลัง"""
)
