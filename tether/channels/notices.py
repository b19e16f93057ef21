"""What Tether says in a chat on its own account."""

from tether.language.notice import Notice

CONFIRM = Notice(en="Confirm", ka="დადასტურება", ru="Подтвердить")
DECLINE = Notice(en="Decline", ka="უარყოფა", ru="Отклонить")
USE_THE_LINK = Notice(
    en="Nothing has been done yet. To decide, use a link below: a reply is not enough.",
    ka="ჯერ არაფერი შესრულებულა. გადასაწყვეტად გამოიყენეთ ქვემოთ მოცემული ბმული: პასუხი საკმარისი"
    " არ არის.",
    ru="Пока ничего не выполнено. Чтобы решить, откройте ссылку ниже: ответа недостаточно.",
)
OLD_BUTTON = Notice(
    en="That button no longer works. Please ask again.",
    ka="ეს ღილაკი აღარ მუშაობს. გთხოვთ, თავიდან მოითხოვოთ.",
    ru="Эта кнопка больше не работает. Пожалуйста, спросите снова.",
)
HELLO = Notice(en="Hello", ka="გამარჯობა", ru="Здравствуйте")
UNREADABLE = Notice(
    en="I can read text, photos, voice notes and documents, but not this. Please put it in words.",
    ka="შემიძლია წავიკითხო ტექსტი, ფოტო, ხმოვანი შეტყობინება და დოკუმენტი, ეს კი ვერა. გთხოვთ,"
    " სიტყვებით მომწეროთ.",
    ru="Я понимаю текст, фото, голосовые сообщения и документы, но не это. Напишите словами.",
)
TOO_LONG = Notice(
    en="That message is too long for me. Please send a shorter one.",
    ka="ეს შეტყობინება ძალიან გრძელია. გთხოვთ, უფრო მოკლედ მომწეროთ.",
    ru="Это сообщение слишком длинное. Пожалуйста, напишите короче.",
)
FILE_LOST = Notice(
    en="I could not take a file that you sent. It may be too large, or of a kind that I cannot"
    " read.",
    ka="თქვენი გამოგზავნილი ფაილი ვერ მივიღე. შესაძლოა, ძალიან დიდია, ან ამ ტიპს ვერ ვკითხულობ.",
    ru="Не удалось принять ваш файл. Возможно, он слишком большой или в формате, который я не"
    " читаю.",
)

HOW_TO_LINK = Notice(
    en="You can link this chat to your account. /link starts this again at any time.",
    ka="ეს ჩატი შეგიძლიათ თქვენს ანგარიშს დაუკავშიროთ. თავიდან დასაწყებად მომწერეთ /link",
    ru="Этот чат можно связать с вашим аккаунтом. Чтобы начать заново, отправьте /link",
)
SIGN_IN_HERE = Notice(
    en="Sign in here within {minutes} minutes, and send me the code that you are shown:\n{url}",
    ka="{minutes} წუთის განმავლობაში შედით აქ და მომწერეთ კოდი, რომელსაც დაინახავთ:\n{url}",
    ru="Войдите здесь в течение {minutes} минут и пришлите мне код, который увидите:\n{url}",
)
ASK_PHONE = Notice(
    en="To be recognised by your phone number, share it with the button below.",
    ka="ტელეფონის ნომრით რომ გიცნოთ, გააზიარეთ ის ქვემოთ მოცემული ღილაკით.",
    ru="Чтобы вас узнали по номеру телефона, поделитесь им кнопкой ниже.",
)
SHARE_PHONE = Notice(en="Share my number", ka="ნომრის გაზიარება", ru="Поделиться номером")
WRONG_CODE = Notice(
    en="That is not the code. Please check it and send it again.",
    ka="კოდი არასწორია. გთხოვთ, გადაამოწმოთ და თავიდან გამომიგზავნოთ.",
    ru="Код неверный. Проверьте его и пришлите ещё раз.",
)
CODE_SPENT = Notice(
    en="That is not the code, and there have been too many tries. Send /link for a new one.",
    ka="კოდი არასწორია და მცდელობები ამოიწურა. ახლის მისაღებად მომწერეთ /link",
    ru="Код неверный, и попытки закончились. Чтобы получить новый, отправьте /link",
)
NO_ACCOUNT = Notice(
    en="I could not find your account from this chat. You can ask for a person.",
    ka="ამ ჩატიდან თქვენი ანგარიში ვერ ვიპოვე. შეგიძლიათ ოპერატორი მოითხოვოთ.",
    ru="Из этого чата не удалось найти ваш аккаунт. Вы можете позвать оператора.",
)
LINKED = Notice(
    en="This chat is linked to your account. To undo that, send /unlink",
    ka="ეს ჩატი თქვენს ანგარიშთან არის დაკავშირებული. გასაუქმებლად მომწერეთ /unlink",
    ru="Этот чат связан с вашим аккаунтом. Чтобы отменить это, отправьте /unlink",
)
UNLINKED = Notice(
    en="This chat is not linked to any account now.",
    ka="ეს ჩატი ახლა არცერთ ანგარიშთან არ არის დაკავშირებული.",
    ru="Теперь этот чат не связан ни с каким аккаунтом.",
)
