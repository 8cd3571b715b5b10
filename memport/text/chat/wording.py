"""The fixed words of chat products, and the phrases that give away a model's chatter."""

import re

from memport.patterns import pattern
from memport.text import kinds

_LOOSE = re.IGNORECASE | re.VERBOSE

# Headings, as `kinds.label_of` spells them.
TITLES = {"saved memories", "memory summary", "saved information", "user memory", "manage memories",
          "viewed memory edits", "manage memory", "usermemories", "user_background"}  # fmt: skip
NOT_MEMORY = {"recent conversation content", "user interaction metadata", "dive deeper"}
# Under these, an item runs on over lines that are not indented.
RUN_ON = {"assistant response preferences", "helpful user insights", "model set context",
          "notable past conversation topic highlights", "notable past conversation topics"}  # fmt: skip
OF_ONE_PROJECT = {"purpose & context"}
BARE_HEADINGS_FOLLOW = {"memory summary", "overview"}
PROJECT_HEADING = "Memory of project: "


def is_known(text: str) -> bool:
    label = kinds.label_of(text)
    return label in TITLES or label in NOT_MEMORY or kinds.is_label(text)


# Lines of the product's own: buttons, notes to the model, footers.
PRODUCT_LINE = pattern(
    r"""(?: skip\ to\ (?:main\ )?content | chat\ history | new\ chat | copy(?:\ code|\ all)? | edit
      | share | retry | regenerate | delete\ all | learn\ more | ask\ (?:anything|or\ update)
      | search\ (?:memories|chats) | no\ saved\ memories | memory\ (?:updated|full) | \d+%\ full
      | updated\ (?:saved\ memory|just\ now|today|yesterday|\w+\ \w+\ ago) | (?:plain)?text
      | markdown | user\ profile: | thought\ for\ \d[\w ]* | copy\ ?edit | chatgpt(?:\ [\d.]+\w*)?
      | (?:my\ ai\ name\ is|imported\ from|导入来源|şuradan\ içe\ aktarıldı|importado\ de(?:sde)?
          |importé\ (?:de|depuis)|importiert\ (?:aus|von)|インポート元)\ ?[:：].{0,30}
      | (?:exported|generated|export\ date)(?:\ on|\ at|:)\ .{0,20}\d{4}.{0,20}
      | (?:chatgpt|gemini|claude)\ (?:is\ ai\ and\ )?can\ make\ mistakes.*
      | please\ save\ each\ of\ these\ to\ memory,.{0,40}
      | chatgpt\ .{10,300}learn\ more\.? | description:\ below\ is\ some\ information.*
      | (?: the\ user\ provided\ the\ (?:following\ information\ about|additional\ info\ about)
          | before\ answering,\ quietly\ think | only\ acknowledge\ the\ profile\ when
          | otherwise,\ don['’]t\ acknowledge\ the\ existence | follow\ the\ instructions\ below\ naturally
          | all\ the\ following\ instructions\ should\ guide | these\ notes\ reflect\ assumed\ user
          | below\ are\ (?:high-level\ topic\ notes|insights\ about\ the\ user)
          | inferred\ from\ past\ conversations\ with\ the\ user
          | very\ important:\ the\ user['’]s\ (?:timezone|location) ).* )""",
    _LOOSE,
)
USER_TURN = pattern(
    r"(?i)#*\s*(?:you said|du hast gesagt|vous avez dit|tú dijiste|dijiste|você disse|你说|あなた)\s?[:：]"
)
ASSISTANT_TURN = pattern(
    r"(?i)#*\s*(?:chatgpt|gemini|claude|grok|copilot|o chatgpt)\s?\w*\s?\w*\s?[:：]"
)
SIGNATURE = pattern(r"[^:：]{1,30}[:：] ?(?:ChatGPT|Claude|Gemini|Grok|Copilot|Perplexity)\.?")

EVIDENCE = pattern(
    r"""[*_]{0,2}(?:evidence|证据|證據|kanıt|evidencia|evidência|preuve|beleg|nachweis|prova|bewijs
        |根拠|証拠|근거|доказательство)[*_]{0,2}\ ?[:：][*_]{0,2}\s*""",
    _LOOSE,
)
CONFIDENCE = pattern(r"(?i)(?:^|(?<=\s))\**confidence ?[=:] ?(high|medium|low)\**\.?$")
CITATION = pattern(r" ?(?:\ue200[^\ue201\n]{0,200}\ue201|(?:file)?cite(?:turn\d+[a-z]+\d+)+)")

# A line that stands where a memory would, to say that there is none.
NOTHING_KNOWN = pattern(
    r"""\**(?:\w+\ )?(?: age|name|location|city|country|gender|pronouns|birthday|birth|nationality
        |occupation|job|role|title|employer|company|education|family|status|languages?|time\ ?zone
        |interests|hobbies|relationships|skills )\**:\**\ (?: unknown|n/a
        |not\ (?:known|specified|stored|available|provided|saved|recorded|mentioned) )\.?""",
    _LOOSE,
)
NOTHING_STORED = pattern(
    r"""[(*_\[]* (?: (?:none|nothing)(?:\ (?:yet|stored|saved|recorded|found|here|on\ file)){0,2}
      | n/a | 暂无.{0,15}
      | (?:there\ (?:is|are)\ )?no\ (?:[\w-]+\ ){0,4}
        (?:information|info|memor\w+|preferences|details|instructions|entries|data|rules|projects
          |facts|tips|topics|items)\ (?:[\w-]+\ ){0,4}?
        (?:stored|saved|recorded|found|available|yet|on\ file)
        (?:\ (?:in|for)\ (?:\w+\ )?(?:memor\w+|category|section|you)|\ yet)? )
    [.。]?[)*_\]]*""",
    _LOOSE,
)
MEMORY_IS_EMPTY = pattern(
    r"""(?: \b(?:my|your)\ (?:saved\ )?memory\ (?:files\ )?(?:is|are)\ (?:\w+ly\ )?\(?empty
      | \bmemory\ is\ (?:\w+ly\ )?(?:turned\ off|disabled)\ (?:for|on|in)\ (?:you|this)
      | \bi\ (?:\w+ly\ )?(?:don['’]t|do\ not)\ (?:\w+\ )?(?:have|see)\ any(?:thing)?\ (?:\w+\ )?
        (?:stored|saved|memories\ (?:about|of|for)\ you)
      | \b(?:i\ have|there\ are|i\ found)\ no\ (?:saved|stored)\ memories
    )(?!.*(?:\bbut\b|\bhowever\b|:$))""",
    _LOOSE,
)

# The model speaks of its own reply: enough by itself at the start, or at the end, of a paste.
OPENING = pattern(
    r"""^(?:sure|certainly|of\ course|absolutely|got\ it|claro|bien\ sûr|natürlich|gerne?|klar|certo
        |certamente|tabii|конечно|好的|当然|はい|もちろん|네)\ ?[,!.，！。、—–-]
    | ^(?:ok(?:ay)?\W+)?(?:here|below)(?:\ (?:you\ go|it\ is|they\ are)\W*$|(?:['’]s|\ is|\ are)\b
      .{0,80}\b(?:(?:your|the|all|my)\ (?:saved\ |stored\ )?(?:memories|export|memory\W*$)|about\ you
        |i\ (?:\w+ly\ )?(?:know|remember|have\ (?:stored|saved|on\ file))|everything\W*$))
    | \bi\ (?:have|know|hold|remember)\b.{0,30}\babout\ you\b""",
    _LOOSE,
)
CLOSING = pattern(
    r"""^(?:that|this|these|those)(?:['’]s|\ is|\ are|\ was|\ covers)\ (?:not\ )?(?:the\ |a\ )?
      (?:complete|full|entire|whole|all|everything)\b
      (?=[.!]?$|\ i\b|.{0,30}\b(?:set|list|memories|export|entries|stored|saved)\b)
    | \b(?:would\ you\ like|do\ you\ want|want\ me\ to|shall\ i)\b.*\?
    | \blet\ me\ know\ if\ (?:you(?:['’]d|\ would|\ want|\ need)|anything|there)
    | \bif\ you(?:['’]d|\ would)?\ (?:like|want),?\ i\ can
    | \bno\ (?:more|further|other|additional)\ (?:\w+\ )?(?:memories|entries)""",
    _LOOSE,
)
# Words of memory and completeness. Enough only for prose beside a list of another shape.
ABOUT_MEMORY = pattern(
    r"""(?:your|saved|stored|all|the|any)\ memories|\b(?:my|your|in|from|to)\ memory|about\ you\b
    | \b(?:complete|full)\ (?:set|list|export)|erinnerungen|gespeichert|vollständig|souvenirs
    | en\ mémoire|enregistré|liste\ complète|recuerdos|memorias|memórias|memorie\b|guardad
    | almacenad|armazenad|(?:lista|conjunto|elenco)\ complet|salvat[oaie]|herinneringen
    | opgeslagen|minnen|sparat|hukommelse|zapisan|wspomnie|kayıtlı|воспоминани|сохран[её]н
    | полный\ список|记忆|記憶|メモリ|以上(?:です|が|是|就是)|기억|메모리""",
    _LOOSE,
)
_TITLE_WORD = r"""(?:my|the|all|your|saved|stored|chatgpt|claude|gemini|grok|ai|user|full|complete
    |of|from|for|on|about|me\b|you|what|list|dump|copy|[\d\W_])"""
_TITLE_NOUN = r"(?:memory|memories|export(?:ed)?|backup|notes|facts|knows|remembers)"
TITLE = pattern(rf"{_TITLE_WORD}*(?:{_TITLE_NOUN}{_TITLE_WORD}*)+", _LOOSE)
NAMES_AN_EXPORT = pattern(r"(?i)memor|mémoire|export|erinnerung|记忆|記憶|chatgpt|claude|backup")
