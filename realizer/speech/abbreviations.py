"""The English words for signs, units, currencies and abbreviations. A name is "singular|plural", or takes an s."""

UNITS = {
    "nm": "nanometre", "μm": "micrometre", "mm": "millimetre", "cm": "centimetre", "m": "metre", "km": "kilometre",
    "ft": "foot|feet", "yd": "yard", "mi": "mile", "ha": "hectare", "Å": "angstrom",
    "μg": "microgram", "mg": "milligram", "g": "gram", "kg": "kilogram", "lb": "pound", "lbs": "pound", "oz": "ounce",
    "ml": "millilitre", "mL": "millilitre", "cl": "centilitre", "l": "litre", "L": "litre", "gal": "gallon",
    "tsp": "teaspoon", "tbsp": "tablespoon", "Tbsp": "tablespoon",
    "ns": "nanosecond", "μs": "microsecond", "ms": "millisecond", "s": "second", "sec": "second", "min": "minute",
    "mins": "minute", "h": "hour", "hr": "hour", "hrs": "hour", "yr": "year", "yrs": "year",
    "W": "watt", "kW": "kilowatt", "MW": "megawatt", "GW": "gigawatt", "kWh": "kilowatt hour", "V": "volt",
    "kV": "kilovolt", "mA": "milliamp", "mAh": "milliamp hour", "Ω": "ohm", "kΩ": "kilo ohm", "kJ": "kilojoule",
    "kcal": "kilocalorie", "Pa": "pascal", "hPa": "hectopascal", "kPa": "kilopascal", "dB": "decibel",
    "Hz": "hertz|hertz", "kHz": "kilohertz|kilohertz", "MHz": "megahertz|megahertz", "GHz": "gigahertz|gigahertz",
    "kB": "kilobyte", "KB": "kilobyte", "MB": "megabyte", "GB": "gigabyte", "TB": "terabyte", "px": "pixel",
    "Mbps": "megabit per second|megabits per second", "fps": "frame per second|frames per second",
    "mph": "mile per hour|miles per hour", "kph": "kilometre per hour|kilometres per hour",
    "°": "degree", "°C": "degree Celsius|degrees Celsius", "°F": "degree Fahrenheit|degrees Fahrenheit",
    "%": "percent|percent", "‰": "per mille|per mille",
    "am": "A-M|A-M", "pm": "P-M|P-M", "a.m": "A-M|A-M", "p.m": "P-M|P-M", "AM": "A-M|A-M", "PM": "P-M|P-M",
    "AD": "A-D|A-D", "BC": "B-C|B-C",
}  # fmt: skip

CURRENCIES = {
    "$": ("dollar", "cent"), "€": ("euro", "cent"), "£": ("pound", "penny|pence"), "₹": ("rupee", "paisa|paise"),
    "¥": ("yen|yen", ""), "₩": ("won|won", ""), "₽": ("rouble", "kopeck"), "₺": ("lira|lira", ""), "₪": ("shekel", ""),
    "฿": ("baht|baht", ""), "₫": ("dong|dong", ""), "₦": ("naira|naira", ""), "₱": ("peso", "centavo"),
    "R$": ("real|reais", "centavo"), "US$": ("U-S dollar", "cent"), "A$": ("Australian dollar", "cent"),
    "C$": ("Canadian dollar", "cent"), "NZ$": ("New Zealand dollar", "cent"), "HK$": ("Hong Kong dollar", "cent"),
    "USD": ("U-S dollar", "cent"), "EUR": ("euro", "cent"), "GBP": ("pound", "penny|pence"), "JPY": ("yen|yen", ""),
    "INR": ("rupee", "paisa|paise"), "Rs": ("rupee", "paisa|paise"), "CNY": ("yuan|yuan", ""),
    "CHF": ("Swiss franc", ""), "AUD": ("Australian dollar", "cent"), "CAD": ("Canadian dollar", "cent"),
}  # fmt: skip
"""The unit and its hundredth. Any other currency sign is read by its name in Unicode."""

MAGNITUDES = {"k": "thousand", "K": "thousand", "m": "million", "M": "million", "bn": "billion", "B": "billion"}

SYMBOLS = {
    "&": "and", "+": "plus", "−": "minus", "=": "equals", "×": "times", "÷": "divided by", "@": "at", "#": "number",
    "<": "less than", ">": "more than", "≤": "at most", "≥": "at least", "≠": "is not", "±": "plus or minus",
    "~": "about", "≈": "about", "√": "the square root of", "∞": "infinity", "^": "to the power of", "²": "squared",
    "³": "cubed", "%": "percent", "‰": "per mille", "°": "degrees", "§": "section",
}  # fmt: skip

LEADING = {
    "Mr": "Mister", "Mrs": "Missus", "Ms": "Miz", "Dr": "Doctor", "Prof": "Professor", "Mt": "Mount",
    "e.g": "for example", "i.e": "that is", "vs": "versus", "approx": "approximately", "cf": "compare",
    "sq": "square", "w/o": "without",
}  # fmt: skip
"""Abbreviations that lead into the next word, so that their full stop never ends a sentence."""
TRAILING = {"etc": "et cetera", "Jr": "Junior", "Sr": "Senior", "St": "Street", "Ave": "Avenue", "Rd": "Road"}

MONTHS = (
    "January", "February", "March", "April", "May", "June",
    "July", "August", "September", "October", "November", "December",
)  # fmt: skip
MONTH_NAMES = {typed: month for month in MONTHS for typed in (month, month[:3])} | {"Sept": "September"}
BEFORE_NUMBERS = {
    "No": "number", "no": "number", "Fig": "figure", "fig": "figure", "p": "page", "pp": "pages", "ca": "circa",
    "c": "circa", "Vol": "volume", "vol": "volume", "Rs": "Rs",
    **{typed: month for typed, month in MONTH_NAMES.items() if typed != month},
}  # fmt: skip

RULERS = (
    "Alexander|Alfonso|Amenhotep|Baldwin|Benedict|Boniface|Carlos|Catherine|Charles|Christian|Clement|Cleopatra"
    "|Constantine|Cyrus|Darius|David|Edward|Elizabeth|Felipe|Ferdinand|Francis|François|Frederick|Friedrich|George"
    "|Gregory|Gustav|Haakon|Harald|Harold|Henri|Henry|Innocent|Isabella|Ivan|James|John|Joseph|Julius|Justinian|Leo"
    "|Leopold|Louis|Ludwig|Malcolm(?! X)|Margrethe|Mary|Maximilian|Mehmed|Napoleon|Nicholas|Otto|Paul|Pedro|Peter"
    "|Philip|Pius|Ptolemy|Rama|Ramesses|Ramses|Richard|Robert|Rudolf|Sixtus|Suleiman|Thutmose|Urban|Wilhelm|William"
)
"""A pattern for the names after which a Roman numeral is an ordinal."""
NUMBERED = (
    "War|Act|Scene|Part|Chapter|Book|Volume|Section|Article|Title|Phase|Stage|Type|Class|Grade|Level|Episode|Mark"
    "|Bowl|Vatican|Saturn|Apollo|Table|Figure|Plate|Room|Division|Psalm|Canto"
)
"""A pattern for the words after which even I, V and X are numerals."""
