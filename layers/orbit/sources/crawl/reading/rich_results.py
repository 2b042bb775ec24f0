"""The properties that Google requires of structured data before it shows a rich result."""

from collections.abc import Iterator

from orbit.sources.crawl.reading.jsonld import Graph, Item, types_of

BUSINESSES = frozenset(
    """LocalBusiness Store Restaurant CafeOrCoffeeShop Bakery BarOrPub FoodEstablishment Hotel
    LodgingBusiness Dentist Physician MedicalClinic LegalService Attorney AutoRepair AutoDealer
    BeautySalon HairSalon DaySpa HealthAndBeautyBusiness HealthClub RealEstateAgent TravelAgency
    ProfessionalService FinancialService AccountingService InsuranceAgency Plumber Electrician
    Locksmith RoofingContractor GeneralContractor HVACBusiness HomeAndConstructionBusiness
    BikeStore BookStore ClothingStore FurnitureStore HardwareStore Florist Pharmacy Optician Winery
    Brewery FastFoodRestaurant GroceryStore JewelryStore ShoeStore PetStore ElectronicsStore Notary
    ChildCare ExerciseGym NailSalon MovingCompany HousePainter BedAndBreakfast Hostel Motel Resort
    AutomotiveBusiness MedicalBusiness EntertainmentBusiness SportsActivityLocation""".split()  # noqa: SIM905
)
_EVENTS = frozenset(
    """Event MusicEvent BusinessEvent SportsEvent TheaterEvent EducationEvent ComedyEvent
    DanceEvent ExhibitionEvent Festival FoodEvent SocialEvent ChildrensEvent LiteraryEvent
    SaleEvent ScreeningEvent VisualArtsEvent Hackathon""".split()  # noqa: SIM905
)

# Each entry names the properties of which one will do.
_REQUIRED = {
    "Product": ("name", "offers review aggregateRating"),
    "AggregateOffer": ("lowPrice", "priceCurrency"),
    "AggregateRating": ("ratingValue", "ratingCount reviewCount"),
    "Review": ("author", "reviewRating"),
    "Recipe": ("name", "image"),
    "VideoObject": ("name", "thumbnailUrl", "uploadDate"),
    "JobPosting": (
        *("title", "description", "datePosted", "hiringOrganization"),
        "jobLocation jobLocationType applicantLocationRequirements",
    ),
    "BreadcrumbList": ("itemListElement",),
    **dict.fromkeys(BUSINESSES, ("name", "address")),
    **dict.fromkeys(_EVENTS, ("name", "startDate", "location")),
}
_PARTS = {"review": "Review", "aggregateRating": "AggregateRating"}
# Under any other property, an item is only mentioned, or judged with the item that it is part of.
_SUBJECT_ROLES = {"mainEntity", "breadcrumb", "video"}


def subjects_of(graph: Graph) -> list[Item]:
    """What a page is marked up as. Anything nested deeper is only mentioned."""
    items = [graph.whole(item) for item in graph.items]
    items += [child for item in items for child in graph.children(item, "mainEntity")]
    return [*{id(item): item for item in items}.values()]


def shortcomings(graph: Graph) -> Iterator[str]:
    for item in subjects_of(graph):
        roles = graph.roles_of(item)
        # A product's own reviews point back to it.
        roles -= {"itemReviewed"} if any(graph.values(item, name) for name in _PARTS) else set()
        if not roles or roles & _SUBJECT_ROLES:
            yield from _subject_lacks(graph, item)
        for trail in graph.children(item, "breadcrumb"):
            yield from _crumbs_lack(graph, trail)


def _subject_lacks(graph: Graph, item: Item) -> Iterator[str]:
    kinds = types_of(item)
    yield from _lacks(graph, item, kinds)
    if (rating := kinds & {*_PARTS.values()}) and not graph.values(item, "itemReviewed"):
        yield f"{min(rating)} lacks itemReviewed"
    for name, kind in _PARTS.items():
        for part in graph.children(item, name):
            yield from _lacks(graph, part, {kind})
    for product in (item, *graph.children(item, "hasVariant")):
        for offer in graph.children(product, "offers") if "Product" in types_of(product) else ():
            yield from _lacks(graph, offer, types_of(offer) & {"AggregateOffer"} or {"Offer"})
    if "BreadcrumbList" in kinds:
        yield from _crumbs_lack(graph, item)


def price_of(graph: Graph, offer: Item) -> str:
    specified = (graph.text(each, "price") for each in graph.children(offer, "priceSpecification"))
    return graph.text(offer, "price") or next(filter(None, specified), "")


def _lacks(graph: Graph, item: Item, kinds: set[str]) -> Iterator[str]:
    for kind in sorted(kinds):
        for choice in (names.split() for names in _REQUIRED.get(kind, ())):
            if not any(graph.values(item, name) for name in choice):
                yield f"{kind} lacks {choice[0] if kind == 'JobPosting' else ' or '.join(choice)}"
    if "Offer" in kinds and not (graph.values(item, "price") or price_of(graph, item)):
        yield "Offer lacks price"


def _crumbs_lack(graph: Graph, trail: Item) -> Iterator[str]:
    crumbs = graph.children(trail, "itemListElement")
    last = max(reversed(crumbs), key=lambda each: graph.text(each, "position").zfill(9), default={})
    for crumb in crumbs:
        is_named = any(
            graph.values(each, "name") for each in (crumb, *graph.children(crumb, "item"))
        )
        present = {
            "position": graph.values(crumb, "position"),
            "name": is_named,
            "item": graph.values(crumb, "item") or crumb is last or crumb is crumbs[-1],
        }
        yield from (
            f"a breadcrumb lacks {name}" for name, is_there in present.items() if not is_there
        )
