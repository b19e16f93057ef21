"""Words that say nothing of a message's language, beyond those that the statistics show."""

_INTERJECTIONS = """
ok okay okey oki okk kk lol lmao xd hm hmm mm mhm ah oh eh uh um aha haha hahaha hehe wow
ок окей оке хм ахах хаха ოკ ოქ ოკეი ოქეი ჰმ
"""
_UNITS = "gel usd eur gbp rub kg km cm mm ml gb tb mb xs xl xxl id sku sms pin otp pdf qr iban"
# Brands that are everyday English words, or that are known in Georgia and hardly elsewhere.
_BRANDS = """
apple amazon puma zara mango visa mastercard paypal galaxy pixel pro max ultra airpods macbook
tbc bog credo magti silknet cellfie glovo wolt bolt zoommer veli mymarket myauto aversi psp gpc
nikora temu shein ozon wildberries yandex kaspi dhl fedex ups xiaomi redmi
"""
# Places and dishes that visitors write in any language.
_GEORGIA = """
tbilisi batumi kutaisi rustavi gori zugdidi poti telavi borjomi bakuriani gudauri kazbegi mestia
mtskheta sighnaghi kobuleti kakheti svaneti vake saburtalo rustaveli khachapuri khinkali churchkhela
lobiani saperavi chacha
"""
_GIVEN_NAMES = """
nino mariam mari tamar tamari tamuna tamta tako ana ani anano nana nata natia natela keti ketevan
salome sopo sofo sopio maia manana marika eka ekaterine elene lika lali lela teona tatia khatia
xatia khatuna xatuna mzia tinatin rusudan gvantsa gvanca irma lizi nutsa nuca tekla barbare
giorgi gio gia goga davit daviti dato levan levani luka nika nikoloz nikolozi irakli zurab
zura saba sandro aleksandre beka beqa lasha tornike shota vakhtang vakho vaxo otar oto temur temo
guram gocha mamuka kakha kaxa zaza vano misha tengiz revaz rezo archil bacho tsotne andria gela
"""
GIVEN_NAMES = frozenset(_GIVEN_NAMES.split())
NEUTRAL_WORDS = GIVEN_NAMES.union(f"{_INTERJECTIONS} {_UNITS} {_BRANDS} {_GEORGIA}".split())

_STREETS = """
st str street ave avenue rd road blvd boulevard lane square sq ул улица пр просп проспект пер
переулок ul ulitsa prospekt ქ ქუჩა გამზ გამზირი ჩიხი kucha qucha gamz gamziri
"""
_DOORS = "apt apartment flat floor suite д дом кв квартира корп kv ბინა სართული bina sartuli"
STREET_WORDS = frozenset(_STREETS.split())
DOOR_WORDS = frozenset(_DOORS.split())
