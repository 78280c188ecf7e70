"""Translates the schema.org types in a page's markup into OpenStreetMap tags."""

import re
from collections.abc import Sequence

from extractors.markup import Thing
from extractors.names.vocabulary import AMPERSAND
from gazetteer.folding import fold
from gazetteer.locales import languages

MAX_CUISINES = 6
MAX_CUISINE_WORDS = 3

# Each OpenStreetMap key lists pairs of a schema.org type and the key's values for it. Vague types,
# such as Store, are left out.
_TYPES = {
    "amenity": """AnimalShelter:animal_shelter AutoRental:car_rental AutoWash:car_wash
        AutomatedTeller:atm BankOrCreditUnion:bank BarOrPub:bar,pub CafeOrCoffeeShop:cafe
        Casino:casino ChildCare:childcare CityHall:townhall CollegeOrUniversity:university
        ComedyClub:theatre Courthouse:courthouse Dentist:dentist FastFoodRestaurant:fast_food
        FireStation:fire_station GasStation:fuel Hospital:hospital IceCreamShop:ice_cream
        InternetCafe:internet_cafe Library:library MedicalClinic:clinic MovieTheater:cinema
        MusicVenue:music_venue EventVenue:events_venue NightClub:nightclub ParkingFacility:parking
        PerformingArtsTheater:theatre Pharmacy:pharmacy Physician:doctors PoliceStation:police
        PostOffice:post_office Preschool:kindergarten RecyclingCenter:recycling
        Restaurant:restaurant School:school ElementarySchool:school MiddleSchool:school
        HighSchool:school VeterinaryCare:veterinary PlaceOfWorship:place_of_worship
        Church:place_of_worship CatholicChurch:place_of_worship Mosque:place_of_worship
        Synagogue:place_of_worship BuddhistTemple:place_of_worship HinduTemple:place_of_worship""",
    "shop": """AutoBodyShop:car_repair AutoDealer:car AutoPartsStore:car_parts AutoRepair:car_repair
        Bakery:bakery BeautySalon:beauty BikeStore:bicycle BookStore:books ClothingStore:clothes
        ComputerStore:computer ConvenienceStore:convenience DaySpa:beauty
        DepartmentStore:department_store DryCleaningOrLaundry:dry_cleaning,laundry
        ElectronicsStore:electronics Florist:florist FurnitureStore:furniture
        GardenStore:garden_centre GroceryStore:supermarket HairSalon:hairdresser
        HardwareStore:hardware HobbyShop:craft HomeGoodsStore:houseware JewelryStore:jewelry
        LiquorStore:alcohol MensClothingStore:clothes MobilePhoneStore:mobile_phone
        MotorcycleDealer:motorcycle MotorcycleRepair:motorcycle_repair MusicStore:music
        NailSalon:beauty OfficeEquipmentStore:stationery Optician:optician PawnShop:pawnbroker
        PetStore:pet SelfStorage:storage_rental ShoeStore:shoes ShoppingCenter:mall
        SportingGoodsStore:sports TattooParlor:tattoo TireShop:tyres ToyStore:toys
        TravelAgency:travel_agency WholesaleStore:wholesale""",
    "craft": """Brewery:brewery Distillery:distillery Electrician:electrician
        GeneralContractor:builder HVACBusiness:hvac HousePainter:painter Locksmith:locksmith
        Plumber:plumber RoofingContractor:roofer Winery:winery""",
    "office": """AccountingService:accountant Attorney:lawyer EmploymentAgency:employment_agency
        FinancialService:financial GovernmentOffice:government InsuranceAgency:insurance
        LegalService:lawyer MovingCompany:moving_company Notary:notary
        RealEstateAgent:estate_agent""",
    "healthcare": "Optometric:optometrist Physiotherapy:physiotherapist",
    "leisure": """BowlingAlley:bowling_alley ExerciseGym:fitness_centre GolfCourse:golf_course
        HealthClub:fitness_centre Park:park Playground:playground PublicSwimmingPool:swimming_pool
        SportsClub:sports_centre StadiumOrArena:stadium TennisComplex:sports_centre""",
    "tourism": """AmusementPark:theme_park Aquarium:aquarium ArtGallery:gallery
        BedAndBreakfast:guest_house Campground:camp_site Hostel:hostel Hotel:hotel Motel:motel
        Museum:museum Resort:hotel RVPark:caravan_site TouristAttraction:attraction
        TouristInformationCenter:information Zoo:zoo""",
}
_BETWEEN_CUISINES = re.compile(rf"[,;/|&]| {AMPERSAND} ")
_WORD = re.compile(r"[^\W\d_]{2,20}")
_NO_CUISINE = languages.words("markup.cuisine_fillers")


def _tags_by_type() -> dict[str, list[str]]:
    tags = {}
    for key, pairs in _TYPES.items():
        for pair in pairs.split():
            schema_type, _, values = pair.partition(":")
            tags[schema_type.lower()] = [f"{key}={value}" for value in values.split(",")]
    return tags


_TAGS = _tags_by_type()


def categories_of(thing: Thing | None) -> tuple[str, ...]:
    """Returns tags such as "amenity=restaurant" and "cuisine=thai", the main one first."""
    if thing is None:
        return ()
    tags = []
    for written in (*thing.texts("type"), *sorted(thing.types)):
        schema_type = written.rpartition("/")[2].lower()
        tags += _TAGS.get(schema_type, [])
    return tuple(dict.fromkeys([*tags, *_cuisines(thing)]))


def own_categories(things: Sequence[Thing]) -> tuple[str, ...]:
    """Returns the site owner's categories, if the markup describes only one kind of business."""
    described = []
    for thing in things:
        if thing.role in (None, "mainentity", "provider"):
            categories = categories_of(thing)
            if categories:
                described.append(categories)
    main_categories = {categories[0] for categories in described}
    if len(main_categories) != 1:
        return ()
    return sorted(described, key=len)[-1]


def _cuisines(thing: Thing) -> list[str]:
    text = fold(",".join(thing.texts("servescuisine")))[:500]
    tags = []
    for part in _BETWEEN_CUISINES.split(text):
        words = [word for word in _WORD.findall(part) if word not in _NO_CUISINE]
        if 0 < len(words) <= MAX_CUISINE_WORDS:
            tags.append(f"cuisine={'_'.join(words)}")
    return tags[:MAX_CUISINES]
