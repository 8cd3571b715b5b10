import time

import pytest

from memport.text.sensitive import Sensitivity, sensitivity
from tests.helpers import ROOT

SENSITIVE = {
    Sensitivity.HEALTH: [
        "User was diagnosed with ADHD in 2021.",
        "Has type 1 diabetes.",
        "- Takes 50 mg sertraline every morning",
        "I'm autistic, so be direct.",
        "Dana is in therapy on Thursdays, so no meetings then.",
        "Priya is 14 weeks pregnant and has not told the team.",
        "His wife is going through chemo.",
        "The user sees a psychiatrist monthly.",
        "Tom is out on medical leave until May.",
        "The deploy is on Friday. Sam's depression is worse in winter.",
        "Allergic to peanuts.",
        "Marta had knee surgery in March.",
        "She struggles with anxiety before demos.",
        "Jon was diagnosed with Hashimoto's last year.",
    ],
    Sensitivity.PAY: [
        "Her salary is $142,000.",
        "Salary: 85k",
        "User earns €72,000 a year.",
        "Dana got a 12% raise in January.",
        "I asked for a raise last week.",
        "Sam makes $95/hour.",
        "My total comp is about 310k.",
        "Lee is paid less than Dana.",
    ],
    Sensitivity.HOME_ADDRESS: [
        "Lives at 42 Alder Street, Portland.",
        "Home address: 7B Harbour View Road, Leith",
        "Dana moved to 1200 N 5th Ave in June.",
        "Er wohnt in der Lindenstraße 14.",
        "Her flat is at 9 rue des Lilas.",
    ],
    Sensitivity.PHONE_NUMBER: [
        "Her mobile is +44 7700 900123.",
        "Phone: (415) 555-0134",
        "Text Sam at 415.555.0199 if it breaks.",
        "My number is 0176 5550 1234.",
    ],
    Sensitivity.IDENTITY_NUMBER: [
        "SSN: 912-34-5678",
        "Passport number is X0000417.",
        "His National Insurance number is QQ 12 34 56 C.",
        "Driver's license no. D0004521",
    ],
    Sensitivity.JUDGEMENT: [
        "Dana is on a performance plan.",
        "Sam's code is sloppy, don't trust his reviews.",
        "Greg is a bit of a micromanager.",
        "Lee is unreliable; he misses most deadlines.",
        "Kim was put on a PIP in March.",
        "Raj is about to be let go.",
        "The user finds Mark condescending.",
        "Don't trust Pat's estimates.",
    ],
}
ORDINARY = [
    "The health check is at /healthz, and the pod is unhealthy after three failures.",
    "Diagnosed the leak with heaptrack. The diagnosis was a stale cache.",
    "Diagnosed with strace: the socket was never closed.",
    "The patients table has diagnosis, medication and allergy columns.",
    "Patient has diabetes in the seed data.",
    "If the user is pregnant, hide the dosage calculator.",
    "The user is building a therapy booking app.",
    "Sam is on the medication reminders team.",
    "Dana has anxiety about the migration.",
    "The user is allergic to ORMs.",
    "The codebase has second-system syndrome.",
    "The payroll service stores salary in cents, so $85,000 is 8500000.",
    "I prefer to raise ValueError rather than return None.",
    "Stripe makes 3 attempts, and the rate limit is 100k a day.",
    "We paid $400 for the licence.",
    "The server lives at 10.0.4.12, and the struct is at address 0x7ffd1234.",
    "The config lives in 3 places.",
    "The office moved to 500 Market Street.",
    "The support phone is +1 800 555 0100.",
    "Mobile 2026-01-02 release, build number 20260102, port 5432.",
    "Call the service at 192.168.100.200.",
    "Validate an SSN with the format 000-00-0000.",
    "Passport 0.7.0 handles the login.",
    "The build is flaky.",
    "Redis is unreliable, and Postgres is slow.",
    "Nomad is slow to start.",
    "Loading is lazy.",
    "Hibernate is lazy by default.",
    "Claude's code is sloppy without tests.",
    "Don't trust Safari's cache, and never trust user input.",
    "The event was fired twice. Webhook was fired when the order closed.",
    "Sam owns billing, and Dana reviews his migrations.",
    "Checkout has a disability mode, and uses lithium cells.",
    "Bonus: it cuts the bundle by 30%.",
    "Acme paid $12,000 last quarter.",
    "Logs live in 2 Google Drive folders.",
    "Polars is lazy. Alert was fired.",
    "My code is slow on large inputs.",
    "Install it with pip, on a performance core.",
]


@pytest.mark.parametrize(
    ("kind", "text"), [(kind, text) for kind, texts in SENSITIVE.items() for text in texts]
)
def test_a_private_matter_is_named(kind, text):
    assert sensitivity(text) is kind


@pytest.mark.parametrize("text", ORDINARY)
def test_an_engineering_note_raises_no_alarm(text):
    assert sensitivity(text) is None


@pytest.mark.parametrize("folder", ["fixtures/instructions-*", "../shared/corpus/*"])
def test_real_project_notes_raise_no_alarm(folder):
    files = ROOT.glob(f"{folder}/**/*.md")
    assert [path for path in files if sensitivity(path.read_text("utf-8", "replace"))] == []


@pytest.mark.parametrize(
    "unit", ["Sam is a bad ", "phone 1 ", "home 1 A ", "my salary ", "Ann has pip "]
)
def test_time_grows_in_step_with_the_text(unit):
    def seconds(repeats):
        before = time.process_time()
        sensitivity(unit * repeats)
        return time.process_time() - before

    assert seconds(8000) < 10 * seconds(2000) + 0.05
