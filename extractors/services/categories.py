"""What a page's markup declares a service to be, as OpenStreetMap would tag it."""

import re
from collections.abc import Sequence

from extractors.markup import Thing
from extractors.names.vocabulary import AMPERSAND
from gazetteer.folding import fold
from gazetteer.locales import languages

MOST_CUISINES, LONGEST_CUISINE_WORDS = 6, 3

# For each key, schema.org's types with their values. Vague ones, such as Store, tell nothing.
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
_TAGS = {
    kind.lower(): [f"{key}={value}" for value in values.split(",")]
    for key, pairs in _TYPES.items()
    for kind, _, values in (pair.partition(":") for pair in pairs.split())
}
_BETWEEN_CUISINES = re.compile(rf"[,;/|&]| {AMPERSAND} ")
_WORD = re.compile(r"[^\W\d_]{2,20}")
_NO_CUISINE = languages.words("markup.cuisine_fillers")


def categories_of(thing: Thing | None) -> tuple[str, ...]:
    """Such as "amenity=restaurant" and "cuisine=middle_eastern", the main one first."""
    if thing is None:
        return ()
    written = [kind.rpartition("/")[2].lower() for kind in thing.texts("type")]
    tags = [tag for kind in (*written, *sorted(thing.types)) for tag in _TAGS.get(kind, ())]
    return tuple(dict.fromkeys([*tags, *_cuisines(thing)]))


def own_categories(things: Sequence[Thing]) -> tuple[str, ...]:
    """Those of the site's owner, if the page describes businesses of one kind only."""
    owners = (thing for thing in things if thing.role in (None, "mainentity", "provider"))
    described = sorted(filter(None, map(categories_of, owners)), key=len)
    return described[-1] if len({tags[0] for tags in described}) == 1 else ()


def _cuisines(thing: Thing) -> list[str]:
    parts = _BETWEEN_CUISINES.split(fold(",".join(thing.texts("servescuisine")))[:500])
    names = ([word for word in _WORD.findall(part) if word not in _NO_CUISINE] for part in parts)
    tags = [f"cuisine={'_'.join(name)}" for name in names if 0 < len(name) <= LONGEST_CUISINE_WORDS]
    return tags[:MOST_CUISINES]
