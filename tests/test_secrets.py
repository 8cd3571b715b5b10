import string

import pytest
from hypothesis import given
from hypothesis import strategies as st

from memport import Entry
from memport.secrets import MASK, mask
from tests.helpers import noise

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
]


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


@pytest.mark.parametrize("end", ["\n-----END RSA PRIVATE KEY-----", ""])
def test_a_private_key_is_masked_whole_even_if_cut_short(end):
    key = "-----BEGIN RSA " + f"PRIVATE KEY-----\n{noise(64)}\n{noise(60)}{end}"
    assert mask(f"Key:\n{key}\nKeep it safe.") == f"Key:\n{MASK}\nKeep it safe."


@pytest.mark.parametrize(
    "text",
    [
        f"commit {noise(40, HEX)}, sha256:{noise(64, HEX)}",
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
