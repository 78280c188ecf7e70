"""How opening hours are written, by language. Adding a language here adds no logic."""

from dataclasses import dataclass

from gazetteer.names.folding import fold


@dataclass(frozen=True)
class Language:
    """Words are parted by spaces. An underscore joins those of a phrase."""

    days: str
    """Monday to Sunday, parted by commas."""
    weekdays: str
    weekend: str
    every_day: str
    holidays: str
    until: str
    closed: str
    open: str
    """What introduces opening hours."""
    fillers: str
    other_hours: str
    """What introduces hours that are not the door's, or not all year's."""
    breaks: str = ""
    twelve_hour_clock: bool = False


LANGUAGES = {
    "en": Language(
        days="""monday mondays mon mo m, tuesday tuesdays tue tues tu,
            wednesday wednesdays wed weds we w, thursday thursdays thu thur thurs th,
            friday fridays fri fr f, saturday saturdays sat sa, sunday sundays sun su""",
        weekdays="weekdays week_days",
        weekend="weekends weekend",
        every_day="daily everyday every_day seven_days_a_week 7_days_a_week 7_days",
        holidays="holidays public_holidays bank_holidays ph",
        until="to through thru till til until",
        closed="closed off",
        open="open opening hours opening_times",
        fillers="""and from on are is of operation between as_well_as a_day hrs only
            est edt et cst cdt ct mst mdt mt pst pdt pt gmt bst aest cet""",
        other_hours="""lunch breakfast brunch dinner kitchen happy buffet delivery deliveries
            pickup support hotline helpline chat phone_hours calls call_center customer_care
            customer_service class classes lesson lessons session sessions worship mass summer
            winter holiday christmas season seasonal special temporary check parking""",
        breaks="closed_for_lunch lunch_break except",
        twelve_hour_clock=True,
    ),
    "fi": Language(
        days="""maanantai maanantaisin maanantaista ma, tiistai tiistaisin tiistaista ti,
            keskiviikko keskiviikkoisin keskiviikosta ke,
            torstai torstaisin torstaista to, perjantai perjantaisin perjantaista pe,
            lauantai lauantaisin la, sunnuntai sunnuntaisin su""",
        weekdays="arkisin ark arkipäivisin arkipäivinä",
        weekend="viikonloppuisin viikonloppuna",
        every_day="päivittäin joka_päivä",
        holidays="pyhät pyhinä pyhäpäivinä arkipyhät arkipyhinä arkipyhisin",
        until="",
        closed="suljettu kiinni",
        open="avoinna auki aukioloajat aukioloaika aukiolo palvelemme",
        fillers="ja sekä klo kello on olemme",
        other_hours="""lounas lounasta lounasaika aamiainen aamupala brunssi keittiö buffet kuljetus
            puhelinaika puhelinpalvelu asiakaspalvelu kesä kesällä kesäaika talvi talvella
            poikkeavat poikkeukset joulu joulun juhannus""",
        breaks="lounastauko ruokatauko paitsi",
    ),
    "sv": Language(
        days="""måndag måndagar mån må, tisdag tisdagar tis ti, onsdag onsdagar ons,
            torsdag torsdagar tors tor to, fredag fredagar fre fr, lördag lördagar lör lö,
            söndag söndagar sön sö""",
        weekdays="vardagar vardag",
        weekend="helger helg",
        every_day="dagligen alla_dagar varje_dag",
        holidays="helgdagar helgdag röda_dagar",
        until="till",
        closed="stängt stängd",
        open="öppet öppettider öppen",
        fillers="och samt kl klockan från mellan",
        other_hours="""lunch lunchen lunchmeny frukost köket kök telefontid telefontider kundtjänst
            sommar sommartid vinter avvikande""",
        breaks="lunchstängt stängt_för_lunch utom",
    ),
    "de": Language(
        days="""montag montags mo mon, dienstag dienstags di, mittwoch mittwochs mi,
            donnerstag donnerstags do, freitag freitags fr,
            samstag samstags sonnabend sonnabends sa, sonntag sonntags sonn so""",
        weekdays="wochentags",
        weekend="wochenende wochenenden",
        every_day="täglich tägl tgl jeden_tag",
        holidays="feiertag feiertage feiertags feiertagen",
        until="bis",
        closed="geschlossen ruhetag ruhetage",
        open="geöffnet öffnungszeiten öffnungszeit geschäftszeiten sprechzeiten bürozeiten",
        fillers="und u sowie von am an uhr jeweils durchgehend",
        other_hours="""mittagstisch frühstück küche küchenzeiten lieferung lieferzeiten hotline
            telefonisch telefonische bestelltelefon erreichbar beratung kundenservice sommer winter
            einlass""",
        breaks="mittagspause außer",
    ),
    "fr": Language(
        days="""lundi lundis lun, mardi mardis mar, mercredi mercredis mer, jeudi jeudis jeu,
            vendredi vendredis ven, samedi samedis sam, dimanche dimanches dim""",
        weekdays="en_semaine",
        weekend="week_end week_ends",
        every_day="tous_les_jours 7j_7",
        holidays="jours_fériés fériés",
        until="au à",
        closed="fermé fermée fermeture",
        open="ouvert ouverte ouverture horaires horaire heures",
        fillers="et du de d le les puis sans_interruption",
        other_hours="déjeuner dîner cuisine livraison service_client été hiver",
        breaks="sauf",
    ),
    "da": Language(
        days="""mandag man, tirsdag tirs tir, onsdag ons, torsdag tors tor, fredag fre,
            lørdag lør, søndag søn""",
        weekdays="hverdage hverdager",
        weekend="weekend helg",
        every_day="dagligt daglig alle_dage alle_dager hver_dag",
        holidays="helligdage helligdager",
        until="til",
        closed="lukket stengt",
        open="åbent åben åbningstider åpent åpningstider",
        fillers="og kl fra",
        other_hours="frokost lunsj køkken køkkenet kjøkken telefontid kundeservice",
    ),
    "nl": Language(
        days="""maandag ma, dinsdag di, woensdag wo, donderdag do, vrijdag vr vrij, zaterdag za zat,
            zondag zo zon""",
        weekdays="werkdagen doordeweeks",
        weekend="weekend",
        every_day="dagelijks elke_dag iedere_dag",
        holidays="feestdagen",
        until="tot t_m tm tot_en_met",
        closed="gesloten",
        open="geopend open openingstijden openingsuren",
        fillers="en van op uur",
        other_hours="keuken ontbijt bezorging klantenservice bereikbaar zomer",
        breaks="behalve",
    ),
    "es": Language(
        days="""lunes lun, martes mar, miércoles mié, jueves jue, viernes vie, sábado sábados sáb,
            domingo domingos dom""",
        weekdays="laborables",
        weekend="fines_de_semana",
        every_day="todos_los_días",
        holidays="festivos",
        until="a hasta",
        closed="cerrado",
        open="abierto horario horarios",
        fillers="y de los las horas",
        other_hours="cocina desayuno verano invierno",
        breaks="excepto",
    ),
    "it": Language(
        days="""lunedì lun, martedì mar, mercoledì mer, giovedì gio, venerdì ven, sabato sab,
            domenica dom""",
        weekdays="feriali",
        weekend="fine_settimana",
        every_day="tutti_i_giorni",
        holidays="festivi",
        until="al a alla alle",
        closed="chiuso",
        open="aperto aperti orari orario apertura",
        fillers="e dal da dalle il la di ore",
        other_hours="cucina colazione pranzo cena estivo invernale",
        breaks="tranne",
    ),
}

# Finnish says "until" by an ending: "maanantaista perjantaihin".
UNTIL_DAY = dict(
    zip(
        "maanantaihin tiistaihin keskiviikkoon torstaihin perjantaihin lauantaihin "
        "sunnuntaihin".split(),
        range(7),
        strict=True,
    )
)
NAMED_TIMES = {"noon": 12, "midday": 12, "midi": 12, "midnight": 24, "minuit": 24}
CLOCK_SUFFIXES = "uhr uur hrs h u"
ALL_DAY = """24_7 24_hours 24_hrs 24h_24 24h 24_h 24_stunden around_the_clock rund_um_die_uhr
    ympäri_vuorokauden dygnet_runt"""


def phrases(text: str) -> list[str]:
    """Folded, with spaces between the words of each."""
    return [phrase.replace("_", " ") for phrase in fold(text).split()]
