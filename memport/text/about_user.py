"""Headings that say a section is about the user, and not about the project."""

from functools import lru_cache

from memport.patterns import pattern
from memport.text import kinds

# "User model" and "User stories" are about a product's users, so the noun must be one of these.
_TRAITS = r"""(?: pref(?:erence)?s? | profile | info(?:rmation)? | context | background | bio
    | notes? | habits | style | instructions | details | expertise )"""
_ABOUT_THE_USER = pattern(
    rf"""(?x) (?: (?:the\ )?(?:user|developer|owner)(?:'s)? | my | personal )
      (?:\ (?:personal|working|work|workflow|coding|communication|general))?\ {_TRAITS}
      (?:\ &\ [\w ]{{1,30}} | \ ?[(:—–-].*)?
    | about\ (?:me|you|the\ user) | who\ (?:i\ am|the\ user\ is) | personal | (?:the\ )?user
    | (?:用户|用戶|ユーザー?の?|사용자\ ?)(?:偏好|信息|设置|設定|好み|情報|선호\w*|정보)
    | (?:be)?nutzer-?(?:präferenzen|vorlieben|profil) | préférences\ (?:de\ l')?utilisateur
    | prefer[eê]ncias\ d(?:el|o)\ usu[aá]rio | предпочтения\ пользователя"""
)


# In a document about a product, these are as likely to name a part of that product.
_AMBIGUOUS = pattern(r"(?:the )?user(?: (?:profile|context|details|info(?:rmation)?|notes?))?")


@lru_cache(maxsize=4096)
def is_about_the_user(heading: str, *, in_document: bool = False) -> bool:
    label = kinds.label_of(heading).replace("_", " ")
    is_ambiguous = in_document and _AMBIGUOUS.fullmatch(label)
    return bool(_ABOUT_THE_USER.fullmatch(label)) and not is_ambiguous
