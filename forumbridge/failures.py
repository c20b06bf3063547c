"""Words for every failure that is no bug: ours, the database's and the disk's."""

from forumbridge.errors import ForumbridgeError
from forumbridge.language import Text
from storage.errors import (
    DamagedDatabase,
    DatabaseInUse,
    MissingDatabase,
    NewerDatabase,
    StorageError,
)

EXPECTED = (ForumbridgeError, StorageError, OSError)


def explain(error: ForumbridgeError | StorageError | OSError) -> Text:
    if isinstance(error, ForumbridgeError):
        return error.text
    if isinstance(error, NewerDatabase):
        return Text(
            "Ce fichier vient d'une version plus récente de Forumbridge. Rien n'a été modifié. "
            "Mettez Forumbridge à jour pour l'ouvrir.",
            "This file comes from a newer version of Forumbridge. Nothing was changed. "
            "Upgrade Forumbridge to open it.",
        )
    if isinstance(error, MissingDatabase):
        command = f'forumbridge --home "{error.path.parent}" restore "{error.latest_backup}"'
        return Text(
            f"La campagne est abîmée : {error.path} est vide ou a disparu, alors que ce dossier a "
            f"des sauvegardes. Rien n'a été modifié. Restaurez la dernière avec : {command}",
            f"The campaign is damaged: {error.path} is empty or missing, although this home has "
            f"backups. Nothing was changed. Restore the latest with: {command}",
        )
    if isinstance(error, DamagedDatabase):
        return Text(
            f"Ce fichier est abîmé, ou n'est pas une campagne Forumbridge ({error}). Rien n'a été "
            "modifié. Restaurez une sauvegarde intacte avec « forumbridge restore ».",
            f"This file is damaged, or is no Forumbridge campaign ({error}). Nothing was changed. "
            "Restore a sound backup with 'forumbridge restore'.",
        )
    if isinstance(error, DatabaseInUse):
        return Text(
            "Un autre programme ou une longue opération verrouille la campagne. Rien n'est "
            "appliqué à moitié. Réessayez dans un instant ; si cela dure, fermez ce qui a ouvert "
            "campaign.db.",
            "Another program or a long operation has locked the campaign. Nothing is half applied. "
            "Try again in a moment; if it lasts, close whatever has campaign.db open.",
        )
    if isinstance(error, StorageError):
        return Text(
            f"Impossible d'enregistrer ({error}). Rien n'est appliqué à moitié. Libérez de la "
            "place sur le disque, et vérifiez les droits du dossier.",
            f"Cannot save ({error}). Nothing is half applied. Free some disk space, and check the "
            "folder's permissions.",
        )
    cause = f"{error.filename}: {error.strerror}" if error.filename else str(error)
    return Text(
        f"Fichier inaccessible ({cause}). Vérifiez le chemin, les droits et l'espace disque.",
        f"Cannot use a file ({cause}). Check the path, the permissions and the free disk space.",
    )
