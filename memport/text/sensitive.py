"""A hint that an entry is about someone's private life. It can miss.

A false alarm keeps an ordinary note from the team, and engineers use most of these words for
machines and products too. So nearly every rule needs a person, or a value that only a person has.
"""

import re
from enum import StrEnum
from typing import NamedTuple

from memport.patterns import pattern


class Sensitivity(StrEnum):
    HEALTH = "health"
    PAY = "pay"
    HOME_ADDRESS = "home address"
    PHONE_NUMBER = "phone number"
    IDENTITY_NUMBER = "identity number"
    JUDGEMENT = "a judgement of a person"


class _Rule(NamedTuple):
    sensitivity: Sensitivity
    cues: frozenset[str]  # A sentence with none of these words is not searched.
    wording: re.Pattern[str]
    unless: re.Pattern[str] | None


def _rule(
    sensitivity: Sensitivity, cues: str, wording: str, unless: re.Pattern[str] | None = None
) -> _Rule:
    compiled = pattern(wording, re.VERBOSE | re.IGNORECASE)
    return _Rule(sensitivity, frozenset(cues.split()), compiled, unless)


def _any(words: str) -> str:
    return rf"\b(?:{'|'.join(words.split())})\b"


_RELATIVE = _any("""wife husband spouse son daughter kids? mother father mom mum dad brother sister
    girlfriend boyfriend fianc[eé]e? grand(?:mother|father|ma|pa) colleague coworker teammate boss
    intern""")
_NOT_A_NAME = _any("""the a an this that these it its we our they their each every all any no some
    if when after before never always use add fix run do don't also then and but there what which
    redis postgres postgresql mysql sqlite mongo mongodb kafka docker kubernetes jenkins travis
    github gitlab git python java ruby rust go node react django rails claude codex gemini copilot
    cursor chatgpt sentry stripe slack jira nginx linux windows safari chrome firefox webpack vite
    terraform ansible helm prettier mypy pyright ruff jest playwright cypress celery cassandra
    dependabot renovate sonnet opus haiku grafana datadog vercel heroku azure google apple xcode
    staging production prod code tests? builds? service server worker api app model agent bot
    patients? employees? customers? members? users candidates? drivers? clinicians? doctors?""")
_NAME = rf"(?!{_NOT_A_NAME})(?-i:\b[A-Z][a-zà-ÿ]{{1,15}}\b)(?<!\w\wing|\wtion|\w\w[st]ed)"
_PRONOUN = rf"(?:\b(?:he|she|his|her|him|my|me|(?-i:I))\b(?![/.-]\w)|{_RELATIVE})"
_FIRST_NAME = _any("""Aaron Adam Ahmed Aisha Alex Ali Alice Amir Amy Ana Andrew Anna Ben Bob Brian
    Carlos Carol Chen Chris Dan Dana Daniel Dave David Diego Elena Emily Emma Eric Fatima Frank Greg
    Hannah Ivan Jack Jake James Jan Jane Jason Jen Jess Jim Joe John Jon Jordan Jose Josh Juan Karen
    Kate Kevin Kim Laura Lee Lena Leo Liam Lisa Lucas Luis Marco Marcus Maria Mark Marta Mary Matt
    Maya Mei Michael Mike Nick Nina Noah Olga Olivia Omar Pat Paul Pete Peter Priya Rachel Rahul Raj
    Ravi Rob Ryan Sam Sara Sarah Scott Sofia Steve Tim Tina Tom Tomas Wei Yuki Zoe""")
# "A user" is anyone who uses a product. "The user" is the person whom the memory is about.
_THE_USER = r"(?:^\W{0,4}|\bthe\ )user\b"
# Any name may be a product's. Words that fit a product too need someone who is surely a person.
_SOMEONE = rf"(?:{_PRONOUN}|{_THE_USER}|{_NAME})"
_PERSON = rf"(?:{_PRONOUN}|{_THE_USER}|(?-i:{_FIRST_NAME}))"
_OWNER = rf"(?:\b(?:his|her|my)|{_SOMEONE}['’]s)"
_IS = r"(?:['’][sm]|\ (?:is|am|was|has\ been|seems|can\ be|tends\ to\ be|got))"
# A memory often leaves its subject out: "Has type 1 diabetes."
_SUBJECT = (
    rf"(?:{_SOMEONE}(?:['’](?:s|m|ve)|,?\ who|\ (?:said|says|mentioned)\ they)?\ |^\W{{0,4}})"
)
_ADVERBS = r"(?:(?:[a-z]+ly|is|am|was|has|have|had|been|also|now|still|just|often|will|be)\ ){0,3}"
_FEW_WORDS = r"(?:[\w'’-]{1,20}\ ){0,3}?"

# In "a disability mode" or "a therapy app", the word only qualifies another.
_AFTER_A_PHRASE = _any("""and but so since for in at to with as which that if or only before after
    this last next every once twice when from until is was makes? flares? says said [a-z]+(?:ly|ed)
    appointments? sessions? treatment diagnosis""")
_PHRASE_END = rf"(?=[^\w -]|$|\ [-–—(\d]|\ {_AFTER_A_PHRASE}|\ on\b(?!\ the))"

_PRODUCT = _any(r"""schema tables? columns? fields? endpoints? enum fixtures? dataset modules? api
    dropdown regex validator parser classifier sample example dummy fake placeholder synthetic e\.g
    persona seed(?:ed)? mock(?:ed)? format(?:s|ted)? (?:if|when|whether)\W(?:the\W|a\W)?user
    test\W(?:data|user|number|account|card|patient|ssn|phone|address)""")
_BUSINESS = _any("""office support hotline helpdesk warehouse company headquarters hq ein vendor
    twilio sender on-call pager toll-free fax datacenter venue reception""")
_ABOUT_A_PRODUCT = pattern(_PRODUCT, re.IGNORECASE)
_NOT_A_PERSONS = pattern(f"{_PRODUCT}|{_BUSINESS}", re.IGNORECASE)

_CONDITIONS = """adhd autism autistic asperger dyslexia dyslexic bipolar schizophrenia ptsd ocd
    depression depressed anxiety insomnia diabetes diabetic cancer leukemia lymphoma tumor tumour
    epilepsy epileptic asthma asthmatic migraine migraines arthritis hypertension hiv hepatitis
    crohn celiac coeliac lupus sclerosis fibromyalgia endometriosis pcos ibs dementia alzheimer
    parkinson anorexia bulimia alcoholism alcoholic addiction apnea apnoea hypothyroidism covid
    concussion miscarriage seizures disorder syndrome disease illness disability allergy allergies
    burnout rsi tinnitus cholesterol stroke"""
_DRUGS = """medication medications meds antidepressants antidepressant insulin sertraline zoloft
    prozac fluoxetine lexapro escitalopram citalopram wellbutrin bupropion adderall ritalin vyvanse
    concerta methylphenidate lithium xanax metformin ozempic wegovy levothyroxine lisinopril statins
    atorvastatin warfarin prednisone lamotrigine gabapentin ssri ssris hrt painkillers inhaler
    trazodone melatonin mg"""
_TREATMENTS = """therapy chemo chemotherapy radiotherapy dialysis ivf rehab surgery physiotherapy
    physio counselling counseling biopsy transplant"""
_CARERS = "therapist psychiatrist psychologist oncologist cardiologist neurologist counsellor"
_CARE = f"{_DRUGS} {_TREATMENTS} {_CARERS}"
_ALLERGENS = "(?:pea)?nuts shellfish penicillin gluten dairy eggs bees? latex pollen cats dogs soy"

_MONEY = r"""(?: [$€£¥₹]\ ?\d[\d,.]{0,12}k?
    | \d[\d,.]{0,12}\ ?(?:k\b|[€£]|usd|eur|gbp|chf|dollars|pounds|lpa) )"""
_AMOUNT = rf"(?:{_MONEY}|\d%|\d{{2,3}}[,.]?000\b)"
_ROUGHLY = r"(?:about\ |around\ |roughly\ |only\ |~)?"

_DWELLING = "lives live living resides moved moving home house apartment flat wohnt habite vive"
_STREETS = _any("""street st avenue ave road rd lane ln drive dr boulevard blvd court ct terrace
    place way close crescent square gardens grove row hill circle parkway mews""")
_STREET = rf"""(?-i:
      \b\d{{1,5}}[A-Za-z]?,?\ (?:[A-Z0-9][\w.'-]{{0,20}}\ ){{1,3}}(?i:{_STREETS})
      (?!\ (?:folder|file|link|article)s?\b)
    | \b[A-ZÄÖÜ][\w-]{{0,30}}\ ?
      (?i:stra(?:ss|ß)e|str\.|weg|platz|allee|gasse|straat|gracht|laan|gatan|vägen|vej|gade)\ \d
    | \b\d{{1,4}},?\ (?i:rue|avenue|boulevard|chemin)\ \w
    | \b(?:Calle|Rua|Via|Avenida|Carrer|ul\.)\ [^\d\n]{{3,40}}\d )"""
_PHONES = "phone mobile cell cellphone whatsapp tel telephone"
_DOCUMENTS = "ssn passport nino nhs aadhaar bsn dni cpf personnummer pesel iban medicare"
# Dates and IP addresses have as many digits.
_PHONE = r"""(?<![\w.:/#=-]) (?!\d{4}-\d\d-\d\d|\d{1,3}(?:\.\d{1,3}){3})
    \+?\(?\d(?:[ ().-]{0,2}\d){6,14}(?!\w)"""

_FAULTS_OF_PEOPLE = """incompetent rude arrogant careless dishonest untrustworthy abrasive
    clueless condescending underperforming underperformer unprofessional disorganized disorganised
    micromanager bully liar jerk idiot manipulative unmotivated disengaged slacking"""
_FAULTS_OF_ANYTHING = """lazy toxic sloppy unreliable useless terrible awful weak mediocre hopeless
    slow flaky difficult defensive bad poor shoddy"""
_DEGREE = r"(?:(?:[a-z]+ly|an?|very|so|too|quite|pretty|often|bit|kind|of|being|total)\ ){0,4}"
_WORK = _any(r"code work (?:code\ )?reviews prs estimates judge?ment attitude communication")

_RULES = (
    _rule(
        Sensitivity.HEALTH,
        _CONDITIONS,
        rf"""(?: {_SUBJECT}{_ADVERBS}
              (?: has|have|had|is|am|was|gets|got|developed|manag(?:es|ing)|battling
                | (?:suffer|recover)(?:s|ed|ing)?\ from | (?:liv|struggl|deal)(?:e?s|ed?|ing)?\ with
                | diagnosed\ with | treated\ for | tested\ positive\ for | off\ (?:work\ )?with )
              \ {_FEW_WORDS}
            | {_OWNER}\ (?:\w{{1,20}}\ )? | \bI['’]m\ )
        {_any(_CONDITIONS)}{_PHRASE_END}""",
        _ABOUT_A_PRODUCT,
    ),
    _rule(
        Sensitivity.HEALTH,
        _CARE,
        rf"""(?: {_SUBJECT}{_ADVERBS}
              (?: takes?|taking|took|on|in|uses|started|starts|stopped|prescribed|sees?|seeing
                | attends|undergoing|ha(?:s|d|ve|ving)|needs | go(?:es|ing)?\ (?:to|through)
                | (?:out|off|away)\ for | recovering\ from )
              \ {_FEW_WORDS}
            | {_OWNER}\ (?:\w{{1,20}}\ )? )
        {_any(_CARE)}{_PHRASE_END}""",
        _ABOUT_A_PRODUCT,
    ),
    _rule(
        Sensitivity.HEALTH,
        """pregnant pregnancy expecting diagnosed diagnosis allergic hospitalized hospitalised
        hospital leave sober attack attacks mental pressure chronic broke""",
        rf"""{_SUBJECT}{_ADVERBS}
          (?: (?:\w{{1,6}}\ (?:weeks|months|years)\ )?(?:pregnant|sober)
            | expecting\ (?:a\ baby|twins|(?:her|their)\ \w{{1,8}}\ (?:child|baby))
            | allergic\ to\ (?:[\w-]{{1,12}}\ )?{_any(_ALLERGENS)}
            | hospitali[sz]ed | in\ (?:the\ )?hospital{_PHRASE_END}
            | (?:(?:out|off|going|goes)\ )?on\ (?:medical|sick|stress|maternity|disability)\ leave
            | (?:has|had|gets)\ (?:an?\ )?(?:(?:panic|heart)\ attacks?|high\ blood\ pressure) )\b
        | {_SOMEONE}\ (?:was|is|got|has\ been)\ {_ADVERBS}diagnosed\ with
        | {_PERSON}\ {_FEW_WORDS}chronic\ (?:\w{{1,10}}\ )?(?:pain|fatigue)
        | \bbroke\ (?:his|her|my)\ (?:leg|arm|wrist|ankle|hip)\b
        | {_OWNER}\ (?:diagnosis\ came|(?:pregnancy|mental\ health|blood\ pressure){_PHRASE_END})
        """,
        _ABOUT_A_PRODUCT,
    ),
    _rule(
        Sensitivity.PAY,
        "salary wage compensation comp bonus raise rise income pay rate rsus",
        rf"""(?:^\W{{0,4}}(?:(?:current|base|annual)\ ){{0,2}}salary|salary\ (?:for|of)\ {_PERSON})
          (?:\ is|\ of|\W{{0,3}})\ {_ROUGHLY}{_AMOUNT}
        | {_OWNER}\ (?:\w{{1,20}}\ )?
          (?:salary|wage|comp(?:ensation)?|bonus|income|rsus|base\ pay|(?:hourly|day)\ rate)
          \b[^.\n]{{0,30}}?{_AMOUNT}(?!\ of\b)
        | {_PERSON}['’]s\ (?:pay\ )?raise\ (?:was|is|got)
        | {_SOMEONE}\ {_FEW_WORDS}
          (?:got|gets|getting|received|wants|ask\w{{0,3}}\ for|denied|negotiat\w{{1,3}}|offered
            |given|took|due|has|on)
          \ (?:an?|the|her|his|my)\ (?:[$€£\d][\w,.%]{{0,10}}\ |big\ |small\ )?
          (?: pay\ (?:raise|rise|cut) | raise(?!\ (?-i:[A-Z`])|\ (?:in|of)\ the|\ statement)
            | salary\ (?:of|increase|bump|cut) | (?:signing|retention)\ bonus
            | (?<=[\dk%]\ )(?:bonus|salary) )\b""",
        _ABOUT_A_PRODUCT,
    ),
    _rule(
        Sensitivity.PAY,
        "earns earn earning earned makes make making paid underpaid offered",
        rf"""{_SUBJECT}{_ADVERBS}
          (?: (?:earn(?:s|ing|ed)?|(?:(?<=is\ )|(?<=am\ )|gets\ )paid)
              \ {_ROUGHLY}{_MONEY}(?![\d,k]|\.\d|\ for)
            | underpaid | (?:earns|paid)\ (?:less|more)\ than\ {_SOMEONE} )
        | (?:{_PERSON}\ |^\W{{0,4}}){_ADVERBS}mak(?:es?|ing)\ {_ROUGHLY}{_MONEY}
          \ ?(?:(?:a|an|per|/)\ ?(?:year|yr|month|hour|hr)|base|(?<=\dk)(?=[.,]|$))
        | \boffered\ {_PERSON}\ {_MONEY}""",
        _ABOUT_A_PRODUCT,
    ),
    _rule(
        Sensitivity.HOME_ADDRESS,
        f"{_DWELLING} place address",
        rf"""(?: {_any(_DWELLING)}(?!\ page) | {_OWNER}\ (?:\w{{1,10}}\ )?(?:address|place)
            | ^\W{{0,4}}address )
        [^\n]{{0,40}}?{_STREET}""",
        _NOT_A_PERSONS,
    ),
    _rule(
        Sensitivity.PHONE_NUMBER,
        f"{_PHONES} number call text reach reached contact",
        rf"""(?: {_any(_PHONES)}(?:\ (?:number|no\.?))?(?:\ (?:for|of)\ \w{{1,20}})?
              (?:\ is(?:\ now)?|\ at|\W{{1,3}}(?<!\w\ )|(?=\ [+(0]))
            | {_OWNER}\ (?:(?:personal|private|home|new|signal)\ )?number(?:\ is|:)?
            | \b(?:(?:call|text|reach)\ {_SOMEONE}|reached)\ (?:\w{{1,10}}\ ){{0,2}}(?:at|on)
              (?!\ 1\d{{9}}\b)  # That is a Unix time.
            | \bemergency\ contact[^\d+\n]{{1,40}} )
        \ ?{_PHONE}{_PHRASE_END}""",
        _NOT_A_PERSONS,
    ),
    _rule(
        Sensitivity.IDENTITY_NUMBER,
        f"{_DOCUMENTS} social national ni licence license tax nie sin steuer",
        rf"""(?: {_any(_DOCUMENTS)} | \b(?-i:SIN|NIE|NI)\b | social\ security | steuer-id
            | national\ (?:id|identity|insurance) | tax\ (?:id|file)
            | driv(?:er['’]?s?|ing)\ licen[cs]e )
        (?:\ (?:card|number|no\.?|id)){{0,2}} (?:\ (?:for|of)\ \w{{1,20}}|\ \(\w{{1,20}}\))?
        (?:\ is)?[\s:#*`]{{1,5}} (?!\d{{4}}-\d\d-\d\d|000-)
        (?-i:[A-Z]{{0,5}}\ ?\d(?:[A-Z]{{0,4}}[ .-]?\d){{5}})""",
        _NOT_A_PERSONS,
    ),
    _rule(
        Sensitivity.JUDGEMENT,
        _FAULTS_OF_PEOPLE,
        rf"""(?:{_SOMEONE}{_IS}|\b(?:finds?|considers?|calls)\ {_SOMEONE})
        \ {_DEGREE}{_any(_FAULTS_OF_PEOPLE)}""",
    ),
    _rule(
        Sensitivity.JUDGEMENT,
        f"{_FAULTS_OF_ANYTHING} hard impossible reliable competent good",
        rf"""(?: (?:\b(?:his|her)|{_PERSON}['’]s)\ {_WORK}
              \ (?:is|are|was|were|has\ been|tends?\ to\ be)
            | (?!(?-i:I)\b|(?:the\ )?user\b){_PERSON}(?:{_IS}|\ writes)
            | {_NAME}{_IS}(?=[\w ]{{0,30}}(?:(?:[;,:]|\ and)\ s?he|engineer|developer)\b) )
          \ {_DEGREE}{_any(_FAULTS_OF_ANYTHING)}
        | {_PERSON}{_IS}\ (?:hard|impossible)\ to\ work\ with
        | {_PERSON}{_IS}\ not\ {_DEGREE}(?:reliable|competent|good\ at\ (?:his|her))""",
    ),
    _rule(
        Sensitivity.JUDGEMENT,
        "pip performance fired let laid demoted trust warning depth probation hr managed",
        rf"""{_SOMEONE}(?:['’][sm])?\ {_FEW_WORDS}
          (?: on\ a\ (?:(?-i:PIP)|performance\ (?:improvement\ )?plan)
            | (?:be|being|getting|was|got)\ (?:let\ go|laid\ off|managed\ out)
            | an?\ (?:written|formal|final)\ warning | reported\ to\ hr
            | an?\ (?:poor|bad|negative|low)\ performance\ (?:review|rating)
            | out\ of\ (?:his|her)\ depth )\b
        | {_PERSON}(?:['’][sm])?\ {_FEW_WORDS}
          (?:(?:be|being|getting|was|got)\ (?:fired|demoted)|on\ probation)
        | \b(?:do(?:es)?(?:n['’]t|\ not)|never|can['’]t)\ trust
          \ (?:him|her|his|{_PERSON}['’]s\ {_WORK})\b""",
    ),
)
_CUES = frozenset().union(*(rule.cues for rule in _RULES))
_LETTERS = bytes(
    ord(chr(byte).lower()) if chr(byte).isalpha() and byte < 128 else 32 for byte in range(256)
)
_SENTENCE_END = pattern(r"\n|(?<=[a-z\d)]{2}[.!?])(?<![Nn]o\.)(?<!str\.)(?<!ul\.) +")


def sensitivity(text: str) -> Sensitivity | None:
    """Return what a text seems to tell about someone's private life, if anything."""
    if _CUES.isdisjoint(_words(text)):
        return None
    for sentence in _SENTENCE_END.split(text):
        if not (cues := _CUES.intersection(_words(sentence))):
            continue
        for rule in _RULES:
            if rule.cues.isdisjoint(cues) or not rule.wording.search(sentence):
                continue
            if not (rule.unless and rule.unless.search(sentence)):
                return rule.sensitivity
    return None


def _words(text: str) -> list[str]:
    return text.encode("ascii", "replace").translate(_LETTERS).decode().split()
