"""These words talk about a secret and are none, as in "the password is stored elsewhere"."""

from memport.patterns import pattern


def words(text: str) -> frozenset[str]:
    return frozenset(text.split())


FUNCTION_WORDS = words("""
    a an the this that these those my your his her its our their it he she they we you i me him us
    them what whatever which who whose when whenever where why how and or but nor so if unless until
    because since while as than then of in on at to for from with without by via per into onto over
    under inside outside within behind between through after before during about above below like
    is are was were be been being has have had do does did can cannot could may might must shall
    should will would not no never always also only just still now too very quite each every any
    some all both either neither none nothing something anything other another here there again
    already often once yet ever else etc don't doesn't isn't can't won't it's that's up out off
    """)
_TALK = words("""
    weak strong wrong right long short empty blank same different safe secure insecure known unknown
    private public valid invalid incorrect unique random good bad fine ok okay lost forgotten hidden
    reset set unset kept sent read held put shown given taken chosen written made built found left
    told stolen seen drawn split cut run gone stale broken simple complex easy hard plain plaintext
    cleartext clear text default temporary necessary mandatory optional new old part case auto due
    ready live dead fresh local remote null nil true false yes todo tbd n/a na unsafe secret
    sensitive present absent missing common standard identical equal similar personal internal
    external manual automatic static dynamic separate whichever elsewhere somewhere nowhere
    shorter longer stronger weaker better worse more less most least min max minimum maximum length
    one two three four five six seven eight nine ten twelve sixteen twenty char chars character
    characters digit digits letters symbols words day days month months year years weekly monthly
    see ask use uses check get go look contact call click enter type leave keep store stores save
    send pass provide specify supply generate rotate rotates change changes expires expire require
    requires need needs comes lives contains returns raise return print prompt prompts create update
    verify validate hash try pull fetch copy paste refer follow avoid accepts takes works fails
    string str int integer number bool boolean bytes varchar object list dict array value field
    column param parameter argument arg flag option input variable var env environment config file
    header form user users username name email login account auth policy rule rules manager stdin
    bcrypt scrypt bitwarden keepass keepassxc vault keychain keyring lastpass dashlane doppler sops
    infisical sso oauth ldap iam okta kms ssm unchanged note notes description example used theirs
    yours ours mine hers instead passkey show basic complete key token list item
    """)
_TALK_ENDING = pattern(
    r"[a-z]{2,}(?:[^e]ed|ly|[ai]ble|[st]ive|[ts]ory|ous|ful|less|tion|sion)$|[a-z]{4,}ing$|.*'s$"
)


def is_talk(word: str) -> bool:
    """Whether a word more likely describes a secret than is one."""
    word = word.lower().replace("’", "'")
    return (
        word in FUNCTION_WORDS
        or not _TALK.isdisjoint((word, word.removesuffix("s")))
        or bool(_TALK_ENDING.match(word))
    )
