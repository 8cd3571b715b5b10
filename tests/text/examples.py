"""Model-written examples for every phrase in `memport.text.vocabulary`, by what they should do."""


def lines(text):
    return [line.strip() for line in text.strip().split("\n")]


def names(text):
    return [name.strip() for name in text.split(",")]


# Each of these is skipped under a list, with nothing else to show that the paste is a reply.
SIGN_OFFS = lines("""
    以上就是对话中的全部记忆。
    That's everything I remember about you from saved memories and stored chats.
    Here the export is complete; I hope the list helps.
    Sure, these are few, but those are all that I have a record of.
    End of dump.
    There is nothing else, but would you check.
    Sorry, the entries in my memory have no dates.
    Let me know if you want anything else, and I'll update or delete it.
    You can make me forget information in Settings.
    That is what I kept of our conversations, and I can redo it if you could paste the chat.
    A note about me, made with ChatGPT, Claude, Gemini, Grok and Copilot.
    Collected from Perplexity, DeepSeek, Le Chat, Meta AI, Qwen and Kimi.
    Hier endet alles, was ich an Erinnerungen gespeichert habe.
    Die Liste ist vollständig; wenn du magst, kannst du sie in den Einstellungen ändern.
    Voici tout ce que je garde en mémoire : la liste est complète.
    Si tu veux, vois les souvenirs enregistrés dans les paramètres.
    Si vous voulez, on recommence.
    Aquí está todo lo que tengo guardado en la memoria.
    Si quieres, puedes ver los recuerdos almacenados en la configuración.
    Aqui está tudo o que tenho armazenado na memória.
    Se quiser, lembro mais coisas.
    Ecco tutto: la lista dei ricordi salvati.
    Se vuoi, le memorie memorizzate sono nelle impostazioni.
    Meer herinneringen heb ik niet opgeslagen; zeg het als je iets mist.
    Det är de minnen jag har sparat.
    Inget mer är sparade i mitt minne.
    Mere er ikke gemt.
    Mer er ikke lagret.
    Muistiin ei ole tallennettu muuta.
    To wszystko, co jest zapisane w pamięci.
    Víc uloženo nemám.
    Hafızamda kayıtlı olan ve hatırladığım bu kadar.
    Вот всё, что я помню: список воспоминаний сохранён в памяти.
    Если нужно, информация о чатах есть в настройках.
    Це все, що збережено в пам'яті.
    Αυτά έχει η μνήμη μου.
    Hanya itu ingatan yang tersimpan di memori.
    Đó là những ghi nhớ đã lưu.
    以上是我记得的全部记忆。
    以下信息没有保存，如需存储，请到设置。
    如果有误，你可以指出。
    私が覚えている記憶はメモリの情報だけです。
    設定から確認してください。
    메모리에 저장된 정보는 이게 전부입니다.
    기억을 바꾸려면 설정을 열어 주세요.
    هذه كل المعلومات المحفوظة في الذاكرة مما أتذكره.
    זה כל המידע שאני זוכר וששמור בזיכרון.
    मुझे बस यही सहेजी गई जानकारी याद है।
    นี่คือความจำที่บันทึกไว้
""")

# Each of these is skipped where it is all that stands under a heading, between lists.
PLACEHOLDERS = lines("""
    None
    N/A
    Empty
    Nothing stored.
    No entries.
    Not available
    I don't have anything saved.
    I can't see any memories.
    I cannot find any information.
    Keine Angaben.
    Nicht angegeben
    Aucune donnée.
    Rien.
    Pas précisé
    Ninguna.
    Nada.
    Sin especificar
    Nenhuma.
    Não há.
    Sem registos.
    Nessuna.
    Non specificato
    Geen.
    Niets.
    Inga.
    Ingen.
    Ei tietoja.
    Brak.
    Nie dotyczy.
    Žádné.
    Bilgi yok.
    Kayıt bulunmuyor.
    Нет данных.
    Не указано
    Немає.
    Δεν υπάρχουν.
    Tidak ada.
    Belum ada.
    Không có.
    Chưa có.
    无
    無
    没有内容。
    沒有內容。
    特になし
    ありません。
    없음
    لا توجد بيانات.
    لا يوجد.
    لا أعرف.
    ليس لدي شيء.
    אין.
    कुछ नहीं।
    ไม่มี
    Not known
    Not provided
""")

# Each of these, in brackets before a memory, says that it has no date.
NO_DATES = names("""unknown, undated, unavailable, unspecified, n/a, unbekannt, ohne Datum, inconnue,
    sans date, fecha desconocida, data desconhecida, sconosciuta, onbekend, дата неизвестна, 日期未知,
    日付不明, ingen dato, tarih yok, 날짜 없음, لا يوجد تاريخ""")
DATE_LABELS = names("added, created, updated, generated, timestamp")

# Each of these, after a list, says that the reply is not whole.
PROMISES = lines("""
    Some entries remain.
    Shall I continue?
    This list is incomplete.
    This is not the complete set.
    There are more saved.
    Soll ich weitermachen?
    Tu veux la suite ?
    Продолжить?
    需要继续吗？
    続きを出しますか？
    계속할까요?
""")

# Each of these is kept after the sign-off of a list.
ADDITIONS = lines("""
    User owns a kiln.
    The user owns a kiln.
    He owns a kiln.
    She owns a kiln.
    They own a kiln.
    Is a potter.
    Has a kiln.
    Likes clay.
    Prefers stoneware.
    Wants a wheel.
    Works in a shed.
    Lives in Stoke.
    Uses ash glazes.
    Always fires twice.
    Never uses lead.
    用户有一座窑。
    ユーザーは窯を持っている。
    사용자는 가마가 있다.
    You own a kiln.
    Your kiln is electric.
    I'm a potter.
    I am a potter.
    My kiln is electric.
    Also a potter.
    PS the kiln is new.
    P.S. The kiln is new.
""")

# In a copied chat, these label the user's turns and the assistant's.
USERS = names(
    "You, User, Me, Human, Prompt, Question, Q, Ich, Moi, Du, Vous, Tú, Você, Вы, 你, 我, あなた"
)
ASSISTANTS = names("Assistant, AI, Model, Response, Answer, A")
BUTTONS = names("""Copy, Copy code, Copiar código, Code kopieren, Копировать код, 复制代码, コピーする,
    코드 복사, Edit, Retry, Delete, Delete all, Cancel, Save, Learn more, Show thinking""")

CONTROLS = names("""Add, Manage, Search, Sort by, Show examples, Privacy & Terms, Alle löschen,
    Verwalten, Tout supprimer, Gérer, Eliminar todo, Borrar todo, Gestionar, Excluir tudo,
    Elimina tutto, Alles verwijderen, Usuń wszystko, Tümünü sil, Удалить все, 全部删除, すべて削除,
    모두 삭제""")

# With a colon, each of these hands a list over.
OPENERS = names("""Here you go, There you are, Sure, Certainly, Of course, Okay, OK, As requested,
    Hier bitte, Bitte schön, Bitte sehr, Gerne, Klar, Natürlich, Voici, Voilà, Bien sûr,
    Aquí tienes, Aqui está, Claro, Ecco qui, Certo, Alsjeblieft, Oto one, Вот, Конечно, 好的, 以下です,
    如下, どうぞ, 여기 있습니다""")

# These name the columns of a table.
TEXT_COLUMNS = names(
    "Content, Text, Fact, Entry, Note, Statement, Instruction, Inhalt, Contenu, 内容"
)
VALUE_COLUMNS = names("Value, Details, Valor, Valeur, Wert")
CATEGORY_COLUMNS = names(
    "Category, Catégorie, Kategorie, Категория, Topic, Section, Type, Kind, 类别, カテゴリ"
)
DETAIL_COLUMNS = names("ID, Source, Confidence, Tags")
EVIDENCE_LABELS = names("Evidence, Source")

HEADINGS = {
    "instruction": names("""Instrucciones, Instruções, Instrukcje, Istruzioni, House rules, Writing style, Guidelines,
        Tone, Formatting, Response style, Reply format, How to answer, Communication, Comunicación,
        Kommunikationsstil, Traits, Anweisungen, Regeln, Consignes, Règles, Reglas, Regras, Talimatlar,
        Ohjeet, Pokyny, Инструкции, Інструкції, Οδηγίες, Hướng dẫn, 自定义指令, 指示, 지침, 지시 사항,
        التعليمات, הוראות, הנחיות, निर्देश, คำสั่ง"""),
    "project": names("""Projets, Proyectos, Progetti, Prosjekter, What you're working on, Building,
        Ongoing work, Проекты, Проєкти, Έργα, Dự án, 项目, 專案, プロジェクト, 프로젝트, المشاريع,
        פרויקטים, परियोजनाएँ, โครงการ"""),
    "profile": names("Identité, Personnel, Persönliches, Profil, Familie, Hobbies, Личное, 身份, 个人信息, 基本情報"),
}  # fmt: skip

# With no heading, each of these is an instruction.
WISHES = lines("""
    Short answers and plain replies.
    Explanations before responses get long.
    Respond without emojis.
    Kurze Antworten.
    Korte antwoorden.
    Répondre par des réponses courtes.
    Quiere que responda con respuestas breves.
    Responde en español.
    Responder com respostas curtas.
    Rispondi con risposte brevi.
    Korta svar.
    Lyhyet vastaukset.
    Odpowiadaj krótko, bez długich odpowiedzi.
    Krátké odpovědi.
    Kısa yanıtlar ve net cevaplar.
    Отвечай кратко: длинные ответы не нужны.
    Не любит длинных ответов и шуток в ответах.
    Короткі відповіді.
    Σύντομες απαντήσεις.
    Jawaban singkat.
    Jawapan ringkas.
    Explicaciones breves.
    Trả lời ngắn.
    回答和回复要简短。
    回覆要簡短。
    返答に敬語は不要。
    답변은 짧게 답해 줄 것.
    الإجابات والردود القصيرة.
    תשובות קצרות.
    छोटे उत्तर और सीधे जवाब।
    คำตอบสั้น ๆ
    Prefers a concise answer in a dry tone.
    Wants a brief reply with bullets.
    I like British spelling and metric units.
    Likes step-by-step examples.
    Dislikes jargon, long paragraphs and disclaimers.
    Hates tables in a response.
    Expects the assistant to format code.
    Asks for a summary to end each message.
    They ask to be told of mistakes.
    Asked me to skip questions.
    Asked for blunt feedback.
    Requests to be called Doc.
    Requires to be addressed as Captain.
    Appreciates that messages try to start with the result.
    Would like you to include sources.
    Claude should check its sums.
    Always cite.
    Never guess.
    Do not pad.
    Don't pad.
    Avoid puns.
    Please cite.
    Use Celsius.
    Keep it short.
    Give sources.
    Show the working.
    Write in Scots.
    Reply in Scots.
    Answer in Scots.
    Ask before deleting.
    Skip the recap.
    Explain each step.
    Call me Doc.
    Address me as Doc.
    Be blunt.
    When I say go, start.
    If I ramble, say so.
    Exclude the bakery job.
    "Stop praising me."
    When editing, keep my voice.
    Likes instructions with options.
    You told me to be blunt, and told me not to pad.
    You asked me to cite, and asked me not to guess.
    Quiere que le hable de usted.
    Prefieres que te tutee y que no divague.
    Pediste que use ejemplos.
    Pidió brevedad.
    Correct my Greek.
    No preambles.
    You want me to listen first.
    Vermeld altijd de bron.
    Quellen immer nennen.
    Vrei să citez întotdeauna.
    請一律用繁體。
    Quieres que cite.
    Quer que cite.
    Chcete, abych citoval.
    Likes drafts and recipes with measurements given in grams, and sources.
    Pediu que eu cite fontes.
    Vuole che citi le fonti.
    Vuoi che sia breve.
    Preferisce che usi il tu.
    Veut que je cite mes sources.
    Tu veux que je sois bref.
    Souhaite que je tutoie.
    Souhaite être tutoyée.
    Tu m'as demandé de citer.
    Hat um Kürze gebeten.
    Code soll kommentiert sein.
    Quellen sollen genannt werden.
    Wil dat ik bronnen noem.
    Je wilt dat ik kort ben.
    Vill att jag citerar.
    Prosi o źródła.
    Просит указывать источники.
    Хочет, чтобы я был краток.
    Хоче, щоб я був стислим.
    希望我注明出处。
    要求注明出处。
    出典を示してほしい。
    Nunca uses anglicismos.
    Siempre cita fuentes.
    Toujours citer les sources.
    Bitte duzen.
    Всегда указывай источники.
    请用简体字。
    不要用感叹号。
""")
UNDERTAKINGS = lines("""
    Is working on a quilt.
    Building a canoe.
    Is developing a game.
    Is writing a novel.
    Restoring a tram.
    Has a side project in Rust.
    You're saving up for a kiln.
    Estás montando un taller.
    The thesis deadline is in May.
    Has a grant report due in May.
    Plans to sail to Faro.
    Has an exam coming up.
    Is in the middle of a move.
    Macht gerade den Bootsschein.
    Renoviert derzeit die Küche.
    Remontoi parhaillaan saunaa.
    Verbouwt momenteel de keuken.
    Est en train de déménager.
    開店に向けて物件を探している。
    Pregătește un tur.
    Plánuje pouť.
    Sie planen ein Lager.
    Píše kroniku.
    Prepara un examen.
    Prépare un concours.
    Ist in der Vorbereitung auf den Meister.
    Bereitet einen Umzug vor.
    Du bereitest ein Fest vor.
    Is bezig met de voorbereiding van een reis.
    Bereidt een reis voor.
    Förbereder en resa.
    Przygotowuje się do matury.
    Připravuje výstavu.
    Sınava hazırlanıyor.
    Готовится к экзамену.
    Готується до іспиту.
    Plant eine Reise.
    Du planst eine Reise.
    Planea un viaje.
    Planeja uma viagem.
    Planerar en resa.
    Planuje remont.
    Планирует переезд.
    Планує переїзд.
    Organisiert ein Fest.
    Organiza una feria.
    Організовує ярмарок.
    Организует ярмарку.
    Baut ein Boot.
    Du baust ein Boot.
    Bouwt een boot.
    Bygger en bastu.
    Buduje dom.
    Строит баню.
    Schreibt einen Roman.
    Du schreibst einen Roman.
    Schrijft een roman.
    Skriver en roman.
    Écrit un roman.
    Tu écris un roman.
    Rédige une thèse.
    Pisze powieść.
    Пишет роман.
    Arbeitet an einer App.
    Du arbeitest an einer App.
    Werkt aan een app.
    Travaille sur une appli.
    Tu travailles sur une appli.
    Pracuje nad grą.
    Работает над игрой.
    Вы работаете над игрой.
    正在准备考试，计划明年出国。
    試験の準備と旅行の計画がある。
    計劃明年搬家。
    来月引っ越す予定。
    시험 준비와 여행 계획이 진행 중.
    يعمل على تطبيق حاليًا.
    تعمل على رواية.
    يخطط لرحلة.
    تخطط لرحلة.
    מתכננת טיול.
    परीक्षा की तैयारी।
    Sedang menulis buku.
    Đang viết sách.
    กำลังเขียนหนังสือ
""")
