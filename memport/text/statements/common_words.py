"""Words that a rewording adds, drops or swaps freely, so that their absence shows no loss.

A language that is not listed still works, since short and frequent words count for little.
"""

# A new clause starts with one of these.
CONJUNCTIONS = """and but while who which where with plus including alongside
    und aber sowie mit et mais qui avec y pero con e mas com ma che en maar met och men og oraz
    ale i ve ama ja dan serta và и а но та і और तथा"""

GRAMMAR = """a an the this that these those it its he she they his her hers their them him i me my
    we our you your user users is am are was were be been being has have had having do does did
    will would can could should may might must of to in on at by for from as into onto over under
    about after before during since until through across around between among within without per
    via than then so or nor if when whenever because though although also too both either each
    every all any some such other another own same very more most much many few there here what
    how whether whose whom not no s t ll ve re up out off well rather instead toward towards
    just only herself himself themselves one
    der die das den dem des ein eine einen einem einer eines er sie es ihr ihre ihren ihrem ihrer
    sein seine seinen seinem seiner ist sind war hat haben hatte wird werden wurde von vom zu zum
    zur im auf für bei beim aus nach über unter als auch sich nicht dass oder wie seit vor noch
    nutzer nutzerin benutzer außerdem zudem derzeit aktuell gerade gern gerne namens sehr
    le la les un une du de au aux il elle ils son sa ses leur est sont été était ont dans sur
    pour par que ne pas se ce cette ces ou où chez depuis aussi très plus également actuellement
    utilisateur utilisatrice nommé nommée aime
    el los las una unos unas del al él ella su sus está están tiene ha fue para por como lo le
    desde sobre entre también además muy actualmente usuario usuaria llamado llamada gusta
    o os um uma do da dos das na nos nas em ao ele ela seu sua seus suas é tem foi pelo pela
    também atualmente usuário usuária chamado chamada gosta
    gli uno di della dei delle nel nella alla è sono suo anche inoltre attualmente utente
    het een van voor op aan bij zijn haar hij zij ze heeft ook naar
    att är på för av till har hon han som ett det
    się jest nie od oraz jego jej także również obecnie
    bir bu için ile da de olarak olan ayrıca
    yang di ke dari untuk dengan ia dia juga sedang
    в во на с со к у о об по из за от до для он она его её ее их это как что не же также тоже
    есть был была сейчас пользователь зовут имени любит
    في من على إلى عن مع هو هي أن التي الذي كما لديه لديها حاليا المستخدم
    של את עם על הוא היא גם יש לו לה
    है हैं था थी का की के को में से पर ने वह वे एक भी उनका उनकी उनके रहा रही रहे करता करती करते लिए
    그는 그녀는 사용자는 사용자가 있다 있으며 있고 한다 하고 있습니다
    합니다 또한 현재 및 중이다 위해"""

# These verbs, adverbs and vague nouns carry a fact, but are seldom the fact itself.
VAGUE = """like love enjoy prefer favor favour favorite favourite want wish hope aim plan intend
    need use using rely make made get got take took keep kept go goes going went come came give
    gave put set run ran work build built create develop start begin began begun continue try look
    seek sought explore consider think thought find found ask request discuss mention say said tell
    told show help include involve focus spend spent hold held serve handle manage lead led call
    name known base maintain follow share value appreciate tend remain stay become became pursue
    engage finish complete decide choose chose settle turn bring brought add play own eat read
    watch listen attend practice practise suggest recommend propose describe feel deal dealt cover
    conversation chat apply prepare currently current recently recent previously earlier formerly
    former lately now still already presently originally initially often usually regularly
    typically generally mostly mainly main primarily primary especially particularly actively
    active frequently occasionally sometimes always heavily strongly ongoing upcoming first next
    last past new old long good great big large largest biggest far small major key several various
    multiple keen avid interest interested passionate fan thing way time day year month week part
    area topic matter role position project task effort goal priority attention concern experience
    background approach option lot bit kind type free spare outside side personal professional
    professionally hobby pastime activity additionally meanwhile separately otherwise together
    ahead back away ago later prior person people someone something company job firm right able
    busy deep deeply
    arbeitet wohnt lebt möchte will nutzt verbringt viel zeit bevorzugt macht früher davor hilfe
    travaille habite vit veut souhaite utilise préfère prépare fait temps auparavant aide
    trabaja vive quiere usa utiliza prefiere preparando sabe hace tiempo antes lugar ayuda
    trabalha mora quer prefere faz lavora abita vuole preferisce
    работает живёт хочет использует предпочитает занимается время раньше"""

# The words of each group stand for one another.
SYNONYMS = """answer reply response respond, brief short concise succinct terse,
    live reside resident home located, child kid children, mother mom mum, father dad,
    wife husband spouse married, buy bought purchase, learn study lesson, teach taught teacher,
    write wrote written draft, speak spoke fluent, move relocate migrate switch transition shift,
    trip travel visit vacation holiday, flat apartment, bike bicycle cycle cycling cyclist,
    film movie, cut reduce lower, fix repair debug troubleshoot resolve, grow grew raise,
    compare evaluate weigh assess, research investigate, talk presentation, avoid dislike hate,
    daily nightly, yearly annual, doctor physician, shop store, colleague coworker, phd doctorate,
    cost price, worry concern anxious, customer client, family household, phone mobile"""

# The groups count up from two.
NUMBERS = """two zwei deux, three third drei trois tres, four fourth vier quatre cuatro,
    five fifth fünf cinq cinco, six sixth sechs seis, seven, eight, nine, ten, eleven, twelve,
    thirteen, fourteen, fifteen, sixteen, seventeen, eighteen, nineteen, twenty"""

# In a sentence with one of these, every noun has a capital, so a capital does not show a name.
GERMAN = "der die das und ist mit ein eine einen einem für von im auf zu hat sie nicht"

# These characters are grammar in Chinese. Japanese grammar is in hiragana, which is passed over.
CHINESE_GRAMMAR = "的了是在和与及也都很有他她我你这那个们并且而就还又把被对从为于着过之其以或等"
