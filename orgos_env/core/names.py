"""The people, companies and cities that fill a simulator. No name lies inside another."""

from functools import cache

_FIRST = """
Abena Adrian Aiko Alejandro Amara Anders Anika Arjun Astrid Beatriz Bilal Bronwen Callum Camille Chidi Chloe Dalia
Darius Deepa Dmitri Efua Eleni Elias Emeka Esther Farah Felix Fiona Gareth Giulia Greta Hamid Hannah Hiroshi Hugo
Imani Ingrid Isaac Jamal Jasmine Joanna Jonas Kamal Karin Keiko Kofi Lars Leila Lucia Magnus Malik Marek Marta Mateo
Meera Nadia Naomi Nikhil Noor Olga Omar Oscar Paolo Petra Priya Quentin Rafael Rania Rohan Rosa Ruth Samir Sanna
Selin Simon Sofia Tariq Thea Tomas Ursula Viktor Wanjiru Xavier Yara Yusuf Zainab Zoltan
"""
_LAST = """
Abara Acosta Adeyemi Almeida Andersson Baptiste Barzani Becker Bianchi Brennan Castillo Chaudhry Corrigan Costello
Dahl Delacroix Demir Dlamini Draper Eriksen Espinoza Farouk Ferreira Fischer Fontaine Galloway Gupta Haddad Halloran
Hartley Hayashi Horvath Ibrahim Ivanova Jansen Jovanovic Kamau Kaplan Keller Khoury Kovacs Kowalski Lambert Laurent
Lindqvist Lombardi Mahlangu Marchetti Mbeki Medina Mensah Moreau Nakamura Nasser Nguyen Novak Nyberg Okafor Oliveira
Ortega Osei Pavlov Pereira Petrakis Quiroga Rahman Ramos Reinholt Rossi Sandhu Santoro Schaefer Silva Sorensen
Suzuki Takeda Thornton Tiwari Underwood Valdez Varga Vasquez Wagner Whitlock Yamada Yilmaz Zamora Zielinski
"""
_FIRMS = """
Alderwick Ambervale Ashgrove Bellhaven Birchmont Bluefen Brackwell Brightmoor Calloway Cedarline Copperfen Corvane
Dalewood Dunmarrow Eastmere Elmstead Fairholt Fernlow Foxmere Glenvarro Greywater Halcombe Harrowfen Hazelby Ironvale
Juniperton Kestrelby Kingsmarsh Larkfield Lindenrow Marlowick Meadowfen Millbrace Northvane Oakhollow Orrindale
Pellworth Pinecroft Quarrow Ravensby Redfallow Rowanmere Saltmarrow Silverfen Stonewick Tallowick Thornbeck Umberly
Valemont Westerfold Willowmere Wrenfield Yarrowby Zellwood
"""
_TRADES = "Group Partners Holdings Works Trading Associates Industries Services Ventures Company"
_CITIES = """
Accra Adelaide Amsterdam Antwerp Athens Atlanta Auckland Austin Bangkok Barcelona Belfast Bergen Berlin Bilbao Bogota
Bologna Bordeaux Boston Bristol Brussels Budapest Cairo Calgary Cardiff Chennai Chicago Cologne Copenhagen Dakar Dallas
Denver Detroit Dublin Durban Edinburgh Florence Gdansk Geneva Glasgow Gothenburg Halifax Hamburg Hanoi Helsinki Houston
Istanbul Jakarta Krakow Kyoto Lagos Leeds Lima Lisbon Lyon Madrid Manila Marseille Melbourne Miami Milan Montreal Mumbai
Munich Nairobi Naples Osaka Oslo Ottawa Perth Phoenix Porto Prague Quito Riga Rotterdam Santiago Seattle Seoul Seville
Stockholm Sydney Taipei Tallinn Toronto Tunis Turin Valencia Vancouver Vienna Warsaw Wellington Zagreb Zurich
"""

SURNAMES = tuple(_LAST.split())
CITIES = tuple(_CITIES.split())
NAMESAKE_ENDINGS = {
    "person": tuple(f"-{surname}" for surname in SURNAMES),
    "company": (" International", " Europe", " North"),
    "title": (" II", " (old)", " Plus"),
}


@cache
def people() -> tuple[str, ...]:
    return tuple(f"{first} {last}" for first in _FIRST.split() for last in SURNAMES)


@cache
def companies() -> tuple[str, ...]:
    return tuple(f"{firm} {trade}" for firm in _FIRMS.split() for trade in _TRADES.split())


def address(name: str) -> str:
    return f"{name.lower().replace(' ', '.')}@example.com"


@cache
def addresses() -> tuple[str, ...]:
    return tuple(map(address, people()))
