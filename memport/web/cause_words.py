"""A user's words for each message that would otherwise name an option. `{}` is its subject."""

from memport.causes import Cause

WORDING = {
    Cause.IN_GIT: "Personal or sensitive, and this file can be shared through git.",
    Cause.STORE_IN_GIT: "This would put personal entries or secrets where git can share them.",
    Cause.OTHER_PROJECT: "From a different project.",
    Cause.PROJECT_ELSEWHERE: "From a project that is not on this computer.",
    Cause.NO_STORE_FOR_ALL: "For all projects, and this assistant has no such place.",
    Cause.SHARED_STORE: "From a folder that several projects share: {}.",
    Cause.STORE_MISSING: "The destination is gone. Move can fill it again.",
    Cause.TURNED_DOWN: "Kept back by you in an earlier move.",
    Cause.ERASED: "Forgotten at your request.",
    Cause.DELETED_THERE: "Deleted or corrected there since an earlier move.",
    Cause.EDITED_THERE: "Edited there, and that edit stays.",
    Cause.OUTDATED: "Since corrected or forgotten somewhere else.",
    Cause.LEFTOVER: "Only the line about a note that was deleted.",
    Cause.EMPTIED: "The text is gone, here and in most entries beside it.",
    Cause.CONTESTED: "There are two versions. Choose between them in Check-up.",
    Cause.DIFFERS: "A different version is there already, so both are kept.",
    Cause.RESTORED_BESIDE: "The file has changed since, so the saved copy goes beside it.",
    Cause.RECAPTIONED: "The same text is there, with another description or kind.",
    Cause.REPEAT: "Another entry says the same, so it goes only once.",
    Cause.NO_MEMORY: "{}: no memory was found in it.",
    Cause.ONLY_CHATS: (
        "{}: this ChatGPT export has chats but no memory, as is usual since 2026. "
        "Choose ChatGPT in Move, and ask it for its memory instead."
    ),
    Cause.FROM_CHATS: (
        "{} recovered from old chats. Some may be out of date, or deleted since. "
        "Ask ChatGPT itself to get today's."
    ),
    Cause.UNKNOWN_FORMAT: "{}. Choose an export, a saved reply or a list of facts.",
    Cause.ENCODING: "{}. If it is text, open it and paste it here, or save it as UTF-8.",
    Cause.MEND_FIRST: "{}. Check-up shows how to mend that.",
    Cause.TOO_LONG: "This is too long to load whole. Memory shows what is past the cut.",
    Cause.FORGOTTEN_ELSEWHERE: (
        "Another computer has forgotten a text, so it is taken out of all that is synced. "
        "To reach files that you wrote yourself, forget it here too."
    ),
    Cause.PLAIN: "{}.",
}
