"""The properties that Google requires of structured data before it shows a rich result."""

from collections.abc import Iterator

from orbit.sources.crawl.reading.jsonld import Graph, Item, types_of

BUSINESSES = frozenset(
    """LocalBusiness Store Restaurant CafeOrCoffeeShop Bakery BarOrPub FoodEstablishment Hotel
    LodgingBusiness Dentist Physician MedicalClinic LegalService Attorney AutoRepair AutoDealer
    BeautySalon HairSalon DaySpa HealthAndBeautyBusiness HealthClub RealEstateAgent TravelAgency
    ProfessionalService FinancialService AccountingService InsuranceAgency Plumber Electrician
    Locksmith RoofingContractor GeneralContractor HVACBusiness HomeAndConstructionBusiness
    BikeStore BookStore ClothingStore FurnitureStore HardwareStore Florist""".split()  # noqa: SIM905
)
_EVENTS = frozenset(
    """Event MusicEvent BusinessEvent SportsEvent TheaterEvent EducationEvent ComedyEvent
    DanceEvent ExhibitionEvent Festival FoodEvent SocialEvent""".split()  # noqa: SIM905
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
_PARTS = ("review", "aggregateRating")
_MENTIONS = ("itemReviewed", "itemOffered", "mentions", "isVariantOf", "hasVariant", "isRelatedTo")


def subjects_of(graph: Graph) -> list[Item]:
    """What a page is marked up as. Anything nested deeper is only mentioned."""
    items = [graph.whole(item) for item in graph.items]
    items += [child for item in items for child in graph.children(item, "mainEntity")]
    return [*{id(item): item for item in items}.values()]


def shortcomings(graph: Graph) -> Iterator[str]:
    for item in subjects_of(graph):
        # An AggregateOffer is judged with the product that it belongs to.
        is_known = (types_of(item) - {"AggregateOffer"}) & _REQUIRED.keys()
        if is_known and not graph.is_named_by_another(item, _MENTIONS):
            yield from _subject_lacks(graph, item)
        for trail in graph.children(item, "breadcrumb"):
            yield from _crumbs_lack(graph, trail)


def _subject_lacks(graph: Graph, item: Item) -> Iterator[str]:
    kinds = types_of(item)
    yield from _lacks(graph, item)
    rating = kinds & {"Review", "AggregateRating"}
    if rating and not (
        graph.values(item, "itemReviewed") or graph.is_named_by_another(item, _PARTS)
    ):
        yield f"{min(rating)} lacks itemReviewed"
    for part in (part for name in _PARTS for part in graph.children(item, name)):
        yield from _lacks(graph, part)
    if "Product" in kinds:
        yield from _offers_lack(graph, item)
    if "BreadcrumbList" in kinds:
        yield from _crumbs_lack(graph, item)


def price_of(graph: Graph, offer: Item) -> str:
    specified = (graph.text(each, "price") for each in graph.children(offer, "priceSpecification"))
    return graph.text(offer, "price") or next(filter(None, specified), "")


def _lacks(graph: Graph, item: Item) -> Iterator[str]:
    for kind in sorted(types_of(item)):
        for choice in (names.split() for names in _REQUIRED.get(kind, ())):
            if not any(graph.values(item, name) for name in choice):
                yield f"{kind} lacks {choice[0] if kind == 'JobPosting' else ' or '.join(choice)}"


def _offers_lack(graph: Graph, product: Item) -> Iterator[str]:
    for offer in graph.children(product, "offers"):
        if "AggregateOffer" in types_of(offer):
            yield from _lacks(graph, offer)
        elif not (graph.values(offer, "price") or price_of(graph, offer)):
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
