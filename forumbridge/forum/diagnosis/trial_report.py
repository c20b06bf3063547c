"""The steps of the posting test, in words."""

from forumbridge.forum.board import Post, Theme
from forumbridge.forum.delivery import Delivery, SendResult
from forumbridge.forum.diagnosis.connection import Step
from forumbridge.forum.posts.trial_message import TrialMessage
from forumbridge.language import Text

SENDING = Text("Envoi du message de test", "Posting the test message")
READING = Text("Lecture de l'auteur et du texte", "Reading the author and the text")
VISIBLE = Text("Publication sans modération", "Shown without moderation")
QUOTES = Text("Citations et code écartés", "Quotes and code left out")
SIGNATURE = Text("Signatures écartées", "Signatures left out")
ESCAPING = Text("Échappement du texte", "Escaping of text")
ACCENTS = Text("Accents", "Accents")

_REPORT = Text(
    "Téléchargez la page illisible (son lien, ou « check --save-page FICHIER ») et joignez-la à "
    "un rapport de bogue.",
    'Download the unreadable page (its link, or "check --save-page FILE") and attach it to a bug '
    "report.",
)


def not_sent(delivery: Delivery) -> Step:
    if delivery.result is SendResult.NOT_NOW and delivery.reason:
        again = Text("Refaites le test dans une minute.", "Run the test again in a minute.")
        return Step(SENDING, False, delivery.reason + again)
    return Step(SENDING, False, delivery.reason)


def visibility(post: Post | None, delivery: Delivery) -> Step:
    if post is not None:
        return Step(VISIBLE, True)
    if delivery.result is SendResult.MODERATED:
        return Step(VISIBLE, False, delivery.reason)
    absent = Text(
        "Le message de test n'apparaît pas dans le sujet. S'il attend une approbation, dispensez "
        "le compte du bot de la modération, puis refaites le test.",
        "The test message does not show in the topic. If it awaits approval, exempt the bot's "
        "account from moderation, then run the test again.",
    )
    return Step(VISIBLE, False, delivery.reason + absent if delivery.reason else absent)


def reading(whole: bool, theme: Theme, page: bytes) -> Step:
    if not whole:
        remedy = Text(
            "Le bot ne retrouve pas son nom et son texte dans son propre message. Dans le template "
            "des sujets, donnez à chacun un élément à lui avec une classe, puis refaites le test.",
            "The bot does not find its name and its text in its own post. In the topic template, "
            "give each an element of its own with a class, then run the test again.",
        )
        return Step(READING, False, remedy, page)
    if not (theme.author and theme.body):
        return Step(READING, True)
    learnt = Text(
        f"Auteur : « {theme.author} ». Texte : « {theme.body} ».",
        f'Author: "{theme.author}". Text: "{theme.body}".',
    )
    return Step(READING, True, learnt)


def quotes(probe: TrialMessage, post: Post, page: bytes) -> Step:
    if probe.shows_bbcode(post.text):
        remedy = Text(
            "Le BBCode s'affiche tel quel. Activez-le sur le forum et dans le profil du bot.",
            "BBCode is shown as typed. Turn it on for the board and in the bot's profile.",
        )
        return Step(QUOTES, False, remedy, page)
    if probe.leaks_quote_or_code(post.text):
        risk = Text(
            "Une balise citée serait exécutée sur ce forum.",
            "A quoted tag would be run on this board.",
        )
        return Step(QUOTES, False, risk + _REPORT, page)
    return Step(QUOTES, True)


def signature(probe: TrialMessage, post: Post, seen: bool, page: bytes) -> Step:
    if probe.has_more_after(post.text):
        remedy = Text(
            "La signature est lue comme une partie du message. Dans le template des sujets, "
            'entourez-la de <div class="signature_div">…</div>, puis refaites le test.',
            "The signature is read as part of the post. In the topic template, wrap it in "
            '<div class="signature_div">…</div>, then run the test again.',
        )
        return Step(SIGNATURE, False, remedy, page)
    untested = Text(
        "Rien n'est lu après le message, mais aucune signature n'y a été reconnue. Si le bot n'en "
        "a pas, ce point n'est pas vérifié : donnez-lui-en une, puis refaites le test.",
        "Nothing is read after the message, but no signature was recognised there. If the bot has "
        "none, this is untested: give it one, then run the test again.",
    )
    return Step(SIGNATURE, True, None if seen else untested)


def escaping(entities_hold: bool, look_alikes_hold: bool, page: bytes) -> Step:
    if entities_hold:
        return Step(ESCAPING, True)
    if look_alikes_hold:
        fallback = Text(
            "Ce forum ne respecte pas les entités numériques : le bot remplacera les crochets et "
            "autres signes par des caractères qui leur ressemblent.",
            "This board does not honour numeric entities, so the bot will replace brackets and "
            "other signs with look-alikes.",
        )
        return Step(ESCAPING, True, fallback)
    risk = Text(
        "Le forum modifie le texte échappé : un nom ou une note pourrait devenir du BBCode.",
        "The board alters escaped text, so a name or a note could become BBCode.",
    )
    return Step(ESCAPING, False, risk + _REPORT, page)


def accents(probe: TrialMessage, post: Post, page: bytes) -> Step:
    if probe.keeps_accents(post.text):
        return Step(ACCENTS, True)
    remedy = Text(
        "Les accents ou les signes reviennent abîmés. Passez le forum en UTF-8.",
        "Accents or signs come back damaged. Switch the board to UTF-8.",
    )
    return Step(ACCENTS, False, remedy, page)
