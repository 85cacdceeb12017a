"""Written by scripts/write_names.py with Faker 40.83.0. Do not edit."""

FIRST_NAMES = """
Abigail Adam Adriana Alejandra Alicia Alisha Amber Andrea Andres Angelica Betty Bonnie Brandi Brendan
Bryce Calvin Carla Chelsea Christina Corey Cory Courtney Dalton Danielle Darin David Dennis Doris Dorothy
Douglas Duane Dwayne Edgar Edward Evan Frances Frederick Gabriel Gilbert Gregg Gwendolyn Haley Heather
Holly Howard Hunter Isaac Jacob James Joan Jocelyn Jodi Johnathan Kaitlyn Kara Karina Katherine Kathleen
Keith Kent Kerri Kevin Kirk Kirsten Kristi Kristopher Latoya Laura Leah Lonnie Louis Lydia Marcia Mariah
Marissa Martha Martin Mathew Maurice Maxwell Mckenzie Meagan Meredith Misty Nichole Olivia Omar Patricia
Patrick Penny Perry Peter Philip Priscilla Raymond Renee Roberto Rodney Rose Ruth Savannah Sean Selena
Shannon Shari Shaun Shelia Shirley Stacey Steven Sylvia Tabitha Terry Timothy Traci Tyler Vanessa Vernon
Whitney William
""".split()  # noqa: SIM905

LAST_NAMES = """
Abbott Allison Baker Baldwin Ball Barrett Barton Beck Beltran Benton Berry Bird Blevins Bolton Boyle
Bradley Bruce Cain Calhoun Callahan Campos Cannon Carlson Castro Cherry Clayton Conrad Cook Cooper Cowan
Daniels Davila Dunlap Dunn Ellis Erickson Faulkner Figueroa Finley Floyd Foley Fowler Garrison George
Gibson Gonzalez Gould Hancock Harrison Haynes Hebert Hendrix Holden Huang Huerta Hurley Kaiser Kane Kemp
Khan Klein Knapp Krause Lane Leach Leon Levine Lowe Marsh Mccullough Mcdonald Mcguire Mckee Melendez
Mercado Meyer Miranda Montgomery Moody Moses Murray Nichols Olsen Orozco Ortiz Palmer Parsons Patterson
Paul Phillips Preston Pruitt Rangel Reyes Richardson Ritter Rubio Shaw Shea Singleton Skinner Sosa Soto
Stafford Sutton Taylor Thomas Travis Trevino Tucker Vaughan Walker Walter Warner Warren Watson Whitaker
Willis Woodard Yates
""".split()  # noqa: SIM905

FOUNDERS = """
Aguilar Armstrong Arnold Atkins Ayers Bailey Barber Bartlett Beard Beasley Berger Blake Boyd Braun Brown
Bryan Burgess Burke Carpenter Chan Chavez Choi Christensen Chung Clements Cohen Collins Conley Contreras
Conway Cross Delgado Dickerson Dominguez Donaldson Dougherty Elliott English Farley Ferrell Frost Gallegos
Gilmore Glenn Hansen Hart Henderson Henry Hernandez Hodges Hogan Hooper Hughes Hutchinson Ingram Irwin
Johnson Joseph Juarez Kidd Lang Larsen Lawrence Leblanc Little Long Lucero Maddox Malone Mata Mcclure
Mcdaniel Mclean Mcneil Mendoza Mitchell Moore Moreno Mullen Navarro Nelson Oconnor Odonnell Olson Osborne
Park Patton Payne Ponce Potts Price Ramirez Rasmussen Reid Rhodes Robertson Roman Rowland Salas Sanchez
Sandoval Schaefer Shields Simmons Sloan Smith Stone Stout Stuart Summers Vega Velez Ware Watts Webb White
Wiley Wilkerson Wilson Woodward
""".split()  # noqa: SIM905
