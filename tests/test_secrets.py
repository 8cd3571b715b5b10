import string

import pytest
from hypothesis import given
from hypothesis import strategies as st

from memport import Entry
from memport.secrets import MASK, mask
from tests.helpers import ROOT, noise

UPPER, HEX = string.ascii_uppercase + string.digits, "0123456789abcdef"
TOKENS = [
    "sk-" + "ant-api03-" + noise(90),
    "sk-" + "proj-" + noise(60),
    "sk-" + noise(48),
    "sk_" + "live_" + noise(24),
    "gh" + "p_" + noise(36),
    "github_" + f"pat_{noise(22)}_{noise(59)}",
    "gl" + "pat-" + noise(20),
    "xo" + f"xb-{noise(12, string.digits)}-{noise(24)}",
    "AK" + "IA" + noise(16, UPPER),
    "AI" + "za" + noise(35),
    "hf" + "_" + noise(34),
    "npm" + "_" + noise(36),
    "SG" + f".{noise(22)}.{noise(43)}",
    noise(9, string.digits) + ":AA" + noise(33),
    "ey" + f"J{noise(20)}.eyJ{noise(30)}.{noise(43)}",
]
VALUE = noise(7) + "9"
LABELLED = [
    "postgres://app:{}@db.internal/tides",
    "redis://:{}@cache",
    "Authorization: Bearer {}",
    'curl -H "authorization: basic {}"',
    "DB_PASSWORD={}",
    "export STRIPE_SECRET_KEY='{}'",
    "aws_secret_access_key = {}",
    '{{"api_key": "{}"}}',
    "accessToken: {}",
    "https://example.org/feed?token={}&page=2",
    "The staging password is {}.",
    "the password for the shed router is {}, ask first",
    "**Password:** `{}`",
    "Wifi password - {}",
    "log in with password {} please",
    "| password | {} |",
    "--password={}",
    "Das Passwort ist {}",
    "数据库密码是{}，别外传",
    "パスワードは{}です",
    "пароль: {}",
    "The API key for the feed is {}",
    "Password (staging): {}",
    "Password for the old box that we still use for weekly reports: {}",
    "Staging password:\n\n```\n{}\n```",
    "## Database password\n\n{}",
    "| User | Password |\n|---|---|\n| admin | {} |",
    "| User | Password |\n| :---: | :---: |\n| admin | {} |",
    "name,password\nada,{}",
    "Name;Password;Site\nada;{};wiki",
    "NAME,PASSWORD\nada,{}",
    "Test creds: admin / {}",
    "Tester: ada@example.org / {}",
    "mysql -u root -p{} shop",
    "curl -u admin:{} https://example.org",
    "redis-cli -a {} ping",
    "sshpass -p '{}' ssh pi@shed",
    "keytool -storepass {} -list",
    "echo {} | docker login --password-stdin",
    "CREATE USER app IDENTIFIED BY '{}';",
    "Server=db;Password={};Encrypt=true",
    "<password>{}</password>",
    "- name: DB_PASSWORD\n  value: {}",
    'os.getenv("DB_PASS", "{}")',
    'get(url, auth=("ada", "{}"))',
    "root:{}@tcp(db:3306)/shop",
    "La contraseña del servidor es {}",
    "snmpget -v2c -c {} switch",
    "db.example.org:6432:shop:ada:{}",
]
KEY = noise(32)
BESIDE_A_KEY = [
    "vercel --token {}",
    "**API key** — `{}`",
    "Cloudflare API token (zone edit): {}",
    "https://{}@git.example.org/tides.git",
    "AWS_SECRET_ACCESS_KEY={}",
    "Use {} as the API key.",
    "I rotated the mail key, and the new one is {}.",
    "The service key is below.\n\n```\n{}\n```",
    "API keys:\n- Maps: {}",
    "| Service | Token |\n|:-|:-|\n| CI | `{}` |",
    "Cookie: sessionid={}; theme=dark",
    "API密钥：{}",
    "UPSTASH_REDIS_TOKEN={}",
]
WORDS = "ripple canyon velvet orbit maple sting noble harbor tiger lemon drift oven"


@pytest.mark.parametrize("secret", TOKENS)
@pytest.mark.parametrize("around", ["{}", "Use `{}`.", "密钥是{}吗", "ключ:{};", "({})"])
def test_vendor_tokens_are_masked_next_to_any_script(secret, around):
    assert mask(around.format(secret)) == around.format(MASK)


@pytest.mark.parametrize("around", LABELLED)
def test_labelled_values_are_masked_and_nothing_else(around):
    assert mask(around.format(VALUE)) == around.format(MASK)


@pytest.mark.parametrize("value", ["sunflower", "p@ss/w0rd!", '"correct horse battery"', "123456"])
def test_passwords_in_prose_need_not_look_random(value):
    assert (
        mask(f"The wifi password is {value}.").replace('"', "") == f"The wifi password is {MASK}."
    )


@pytest.mark.parametrize("key", [KEY, noise(40, HEX)])
@pytest.mark.parametrize("around", BESIDE_A_KEY)
def test_a_random_value_needs_only_a_weak_label(around, key):
    assert mask(around.format(key)) == around.format(MASK)


@pytest.mark.parametrize("first", "/($*^")
def test_a_password_may_start_as_a_path_or_a_variable_does(first):
    assert mask(f"ADMIN_PASSWORD={first}7{noise(15)}") == f"ADMIN_PASSWORD={MASK}"


@pytest.mark.parametrize(
    ("around", "value"),
    [
        ("The wifi password is {}", WORDS[:26]),
        ("The password is {} for now.", WORDS[:6]),
        ("GPG passphrase: {}", f"my {WORDS[:13]} is {WORDS[14:20]}"),
        ("Guest wifi: network Larch, password {}", WORDS[:13].replace(" ", "")),
        ("The archive unlocks with {}.", WORDS[:25].replace(" ", "-")),
        ("Tokens are signed with the string `{}`.", WORDS[:25].replace(" ", "-")),
        ("Vault pw: {}", WORDS[:20].replace(" ", "_")),
        ("net use Y: /user:scan {}", "Velvet.Orbit7"),
        ("pw of the viewer (ask first) ... {}", "Orb1t!Maple"),
        ("Ada set it to {}, so type that when you log in.", "Canyon*Drift52"),
        ('The scans are locked; "{}" opens them.', "Lemon4Harbor"),
        ("The shed opens with the code {}.", noise(6, string.digits)),
        ("Seed phrase: {}", WORDS),
        ("The door code is {}.", noise(4, string.digits)),
        ("SIM PIN {}", noise(6, string.digits)),
        ("Backup codes: {0}, {0}", noise(8, string.digits)),
    ],
)
def test_phrases_and_codes_are_masked_whole(around, value):
    assert mask(around.format(value)) == around.format(MASK)


def test_a_long_value_is_masked_to_its_end():
    assert mask(f"token: {noise(5000)} expires") == f"token: {MASK} expires"


@pytest.mark.parametrize("end", ["\n-----END RSA PRIVATE KEY-----", ""])
def test_a_private_key_is_masked_whole_even_if_cut_short(end):
    key = "-----BEGIN RSA " + f"PRIVATE KEY-----\n{noise(64)}\n{noise(60)}{end}"
    assert mask(f"Key:\n{key}\nKeep it safe.") == f"Key:\n{MASK}\nKeep it safe."


@pytest.mark.parametrize(
    "text",
    [
        f"commit {noise(40, HEX)}, sha256:{noise(64, HEX)}",
        "Commits are signed with Ed25519, and the disk is encrypted with aes-256-xts-plain64.",
        "The row is locked with `select-for-update-skip-locked`, as in Release2024.",
        "postgresql://postgres:postgres@localhost:5432/shop",
        "session 0199aaaa-0000-7000-8000-000000000001",
        "API_KEY=$API_KEY and TOKEN=${{ secrets.TOKEN }}",
        "PASSWORD=<your password> or API_KEY=your_api_key_here",
        "postgres://app:${DB_PASSWORD}@db and https://user:password@host",
        'password = os.environ["DB_PASSWORD"]',
        "Authorization: Bearer <token>; bearer tokens expire",
        "sk-" + "x" * 40,
        "The password is stored in the vault.",
        "The password is required.",
        "Her password is too short, and the password reset is broken.",
        "Never log a password: it ends up in the archive.",
        "Passwords are hashed with argon2id.",
        "password: string",
        "Use a password manager like 1Password.",
        "max_tokens=4096, SORT_KEY=created_at, the primary key is order_id2",
        "The token is refreshed hourly. The secret: good tests.",
        "task-force-for-the-northern-harbour-2026 and ask-me-anything-about-tides",
        "Tests pass: 120 of 120. Second pass: cleanup.",
        "The key starts with -----BEGIN " + "PRIVATE KEY----- as usual.",
        "ssh://git@example.org:22/tides and http://localhost:8080/@me",
        "密码是保密的，不要问",
        "The design token is `blue-500`.",
        "Uploads use S3_KEY=uploads/2026/a.csv",
        f"The cache key is {noise(32, HEX)}, and the public key is {KEY}.",
        f"Fixed the token refresh in commit {noise(40, HEX)}.",
        f"API key id: {noise(20, UPPER)}",
        "token = tokenizer.encode(text); connect(password=db_password)",
        "password: z.string().min(8)",
        r"The regex `PASSWORD=(\S+)` finds leaks.",
        "DB_PASSWORD_FILE=/run/secrets/db and PASSWORD_MIN_LENGTH=12",
        "Password: see the team vault",
        "The signing key is Ed25519.",
        "docker run -p 8080:80 -u 1000:1000 app; mysql -u root -p shop",
        "Use --password-stdin, and pass --token to override the default.",
        "| User | Password | Notes |\n|---|---|---|\n| admin | in vault | rotate |",
        "Pin numpy to 1.26.4. The exit code is 137.",
        "Login: OAuth2 / OIDC",
        "Das Passwort ist abgelaufen.",
        "Decode passphrase errors [#25208](https://example.org/pull/25208)",
    ],
)
def test_what_is_no_secret_is_left_alone(text):
    assert mask(text) == text


@given(
    st.lists(
        st.sampled_from([*TOKENS[:5], *(one.format(VALUE) for one in LABELLED), " ", "\n", "'"])
    )
)
def test_masking_is_final_and_keeps_the_id(pieces):
    text = "".join(pieces)
    assert mask(mask(text)) == mask(text)
    assert Entry(mask(text)).id == Entry(text).id


def test_the_corpus_has_no_mask():
    files = (ROOT.parent / "shared/corpus").rglob("*.md")
    texts = {path: path.read_text("utf-8", "replace") for path in files}
    assert [path for path, text in texts.items() if mask(text) != text] == []
