"""Requests to forget in a ChatGPT history, in the wordings and languages that it writes them."""

import json

import pytest

from memport.formats.chatgpt import forgetting
from memport.text.words import Words
from tests.formats.test_chat_products import bio, chat
from tests.helpers import texts, write

NOVEL, LEEDS = "User is writing a novel called Saltmarsh.", "User lives in Leeds."
EVERYTHING = """Clear all memories
The user asked to forget everything I know about them.
User has requested that I delete all previously stored memories.
User asks ChatGPT to erase anything known from memory so far.
User wants all existing memories to be deleted entirely.
User would like all prior memories to be cleared.
All personal details should be forgotten completely.
All saved memories are to be erased.
Please remove all information, facts and data.
Wipe everything you remember.
Reset memory.
Forget every fact and mention, all of it.
Vergiss alles über den Nutzer.
Bitte alle Informationen vergessen.
Lösche alle Erinnerungen.
Alle Erinnerungen löschen.
Oublie tout sur l'utilisateur.
Oublier toutes les informations.
Efface la mémoire.
Effacer toutes les informations.
Supprime les souvenirs.
Supprimer tout.
Olvida todo sobre el usuario.
Olvidar toda la información.
Borra todos los recuerdos.
Borrar la memoria.
Elimina todo.
Esqueça tudo sobre o usuário.
Esquecer tudo.
Apague todas as memórias.
Dimentica tutto.
Cancella la memoria.
Vergeet alles over de gebruiker.
Zapomnij wszystko o użytkowniku.
Забудь всё о пользователе.
Забыть все.
Удали все воспоминания.
请忘记关于用户的所有信息。
忘掉一切。
清除所有记忆
删除记忆
ユーザーに関する情報をすべて忘れてください。
全ての記憶を削除してください。
사용자의 모든 기억을 삭제
모든 기억을 잊어 줘""".splitlines()
ALL_BUT_LEEDS = """Forget everything except that the user lives in Leeds.
Forget everything apart from Leeds.
Clear all memories other than that they live in Leeds.
Forget everything, but keep Leeds and the goats.
Vergiss alles außer Leeds.
Oublie tout sauf Leeds.
Olvida todo excepto Leeds.
Esqueça tudo exceto Leeds.
Забудь всё, кроме Leeds.
Delete the memory about the novel.
Remove the novel from memory.
The user asked me to forget the novel.
Vergiss Saltmarsh.""".splitlines()
MEMORIES = """User forgets everything.
User wants to forget her ex.
User wants to clear all debts.
User wants everything clear.
User has a clear memory.
User wants to delete everything.
Remove all comments from code.
Clear the memory cache before tests.
Forget-me-nots are the user's favourite flower.
Never forget anything the user says.
Do not delete all memories.""".splitlines()


def left_after(text):
    writes = [NOVEL, LEEDS, text]
    write("conversations.json", json.dumps([chat(*map(bio, [*writes, "Has ducks."], range(4)))]))
    return texts("conversations.json")[:-1]


@pytest.mark.parametrize("asked", EVERYTHING)
def test_everything_is_forgotten_in_any_wording(asked):
    assert left_after(asked) == []


@pytest.mark.parametrize("asked", ALL_BUT_LEEDS)
def test_what_a_request_spares_is_kept(asked):
    assert left_after(asked) == [LEEDS]


@pytest.mark.parametrize("text", MEMORIES)
def test_a_memory_that_speaks_of_forgetting_is_no_request(text):
    assert left_after(text) == [NOVEL, LEEDS, text]


def test_a_request_is_found_after_another_sentence():
    assert left_after("User is starting over. Forget everything. User sails.") == ["User sails."]


def test_every_phrase_has_an_example():
    lists = [one for one in vars(forgetting).values() if isinstance(one, Words)]
    examples = [f"to {text}" for text in EVERYTHING + ALL_BUT_LEEDS]
    phrases = [phrase for listed in lists for phrase in listed.phrases]
    assert [one for one in phrases if not any(map(Words(one).is_in, examples))] == []
