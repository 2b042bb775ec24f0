from fastapi import APIRouter

from orbit.core.listing import Slice, slice_of
from orbit.core.store import Model
from orbit.mail import outbox
from orbit.mail.account_mail import Invite, invite, withdraw_invitation
from orbit.team import crawl_keys, members
from orbit.team.fields import Input, Name, OptionalId
from orbit.upkeep import audit_log, exports, removal
from orbit.web.access import Me
from orbit.web.queries import Listing, SiteListing

router = APIRouter(tags=["The team"])


class Confirmation(Input):
    name: Name


class ExportWanted(Input):
    site_id: OptionalId = None


class VitalsKey(Input):
    secret: str


class Linked(Model):
    link: str


class Queued(Model):
    id: str


@router.patch("/team", status_code=204)
def change_team(me: Me, settings: members.TeamSettings) -> None:
    members.change_team(me, settings)


@router.put("/team/vitals-key", status_code=204)
def set_vitals_key(me: Me, key: VitalsKey) -> None:
    """Add a Google API key, with which each crawl reads Core Web Vitals."""
    crawl_keys.set_vitals_key(me, key.secret)


@router.delete("/team/vitals-key", status_code=204)
def remove_vitals_key(me: Me) -> None:
    crawl_keys.set_vitals_key(me, None)


@router.post("/team/deletion", status_code=204)
def delete_team(me: Me, confirmation: Confirmation) -> None:
    """Delete the team with all its people and sites. Give its name to confirm."""
    removal.remove_team(me, confirmation.name)


@router.get("/people")
def list_people(me: Me, query: Listing) -> Slice[members.Member]:
    return slice_of(members.Member, members.list_members(me), query)


@router.put("/people/{person_id}", status_code=204)
def change_access(me: Me, person_id: str, grant: members.Regrant) -> None:
    members.change_grant(me, person_id, grant)


@router.delete("/people/{person_id}", status_code=204)
def remove_person(me: Me, person_id: str) -> None:
    """An admin removes a person, or a person removes themselves."""
    removal.remove_person(me, person_id)


@router.post("/invitations", status_code=201)
def invite_person(me: Me, wanted: Invite) -> Linked:
    return Linked(link=invite(me, wanted))


@router.delete("/invitations/{invitation_id}", status_code=204)
def remove_invitation(me: Me, invitation_id: str) -> None:
    withdraw_invitation(me, invitation_id)


@router.get("/mail")
def list_mail(me: Me, query: Listing) -> Slice[outbox.MailView]:
    return slice_of(outbox.MailView, outbox.list_mail(me), query)


@router.get("/audit")
def list_actions(me: Me, query: SiteListing) -> Slice[audit_log.ActionView]:
    """Searches the latest 5,000 actions."""
    return slice_of(audit_log.ActionView, audit_log.list_actions(me, query.site), query)


@router.post("/exports", status_code=202)
def start_export(me: Me, wanted: ExportWanted) -> Queued:
    """Export a site, or the team. When it is ready, a notice gives its path."""
    return Queued(id=exports.start_export(me, wanted.site_id).id)


@router.get("/exports/{name:path}")
def link_to_export(me: Me, name: str) -> Linked:
    return Linked(link=exports.export_link(me, name))
