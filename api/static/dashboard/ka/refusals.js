// Georgian for refusals.js, by its English.

export default {
  "A member already has this email or user id.": "ეს ელფოსტა ან ID უკვე სხვა წევრს აქვს.",
  "A write would lose the tool that it looks things up with.":
    "ერთ-ერთი ხელსაწყო დაკარგავს იმ ხელსაწყოს, რომლითაც მონაცემებს ამოწმებს.",
  "Another one has this name already.": "ეს სახელი უკვე დაკავებულია.",
  "Choose at least {limit}.": "აირჩიეთ სულ მცირე {limit}.",
  "Choose one of those offered.": "აირჩიეთ შემოთავაზებულიდან ერთ-ერთი.",
  "Fill this in.": "შეავსეთ ეს ველი.",
  "No MCP server answered at this address.": "ამ მისამართზე MCP სერვერმა არ უპასუხა.",
  "Save the webhook's address first.": "ჯერ ვებჰუკის მისამართი შეინახეთ.",
  "Several sites are being read now. Wait until one is done.":
    "ახლა რამდენიმე საიტი იკითხება. დაელოდეთ ერთ-ერთის დასრულებას.",
  "Shorten this to {limit} characters or fewer.": "შეამოკლეთ: დასაშვებია მაქსიმუმ {limit} სიმბოლო.",
  "Someone else changed this after you opened it, so nothing was saved. What you typed is still here.":
    "თქვენ მიერ გახსნის შემდეგ ეს სხვამ შეცვალა, ამიტომ არაფერი შენახულა. თქვენი ტექსტი ისევ აქ არის.",
  "Someone has decided this already.": "ეს უკვე გადაწყვეტილია.",
  "Something went wrong in Tether. Try again, and if it repeats, tell whoever runs it.":
    "Tether-ში შეცდომა მოხდა. სცადეთ თავიდან, ხოლო თუ განმეორდა, აცნობეთ მის ოპერატორს.",
  "Tether's database is not answering. Try again shortly.":
    "Tether-ის მონაცემთა ბაზა არ პასუხობს. სცადეთ ცოტა ხანში.",
  "That is more pages than this Tether reads. Use a smaller number.":
    "Tether ამდენ გვერდს არ კითხულობს. მიუთითეთ უფრო მცირე რიცხვი.",
  "That would be too many tools. Import a smaller document.":
    "ხელსაწყოები ძალიან ბევრი გამოვა. შემოიტანეთ უფრო მცირე დოკუმენტი.",
  "The document does not say where your API is. Write its address here.":
    "დოკუმენტში არ წერია, სად არის თქვენი API. ჩაწერეთ მისი მისამართი აქ.",
  "The server did not let Tether in. Check the credential.":
    "სერვერმა Tether არ შეუშვა. შეამოწმეთ წვდომის მონაცემები.",
  "There can be at most {limit} of these.": "დასაშვებია მაქსიმუმ {limit}.",
  "There is no draft of the instructions. Save one first.":
    "ინსტრუქციების მონახაზი არ არსებობს. ჯერ შეინახეთ.",
  "There is no room for another section. Delete one first.":
    "ახალი სექციისთვის ადგილი აღარ არის. ჯერ ერთ-ერთი წაშალეთ.",
  "There is no tool named {name}. There are: {known}.":
    "ხელსაწყო სახელით {name} არ არსებობს. არსებობს: {known}.",
  "These values do not suit the tool.": "ეს მნიშვნელობები ხელსაწყოს არ შეესაბამება.",
  "This address is on a private network, which this Tether may not call. Use a public one.":
    "ეს მისამართი შიდა ქსელშია და Tether მას ვერ მიმართავს. გამოიყენეთ საჯარო მისამართი.",
  "This cannot be understood at character {position}.":
    "ჩანაწერი გაუგებარია. სიმბოლოს ნომერი: {position}.",
  "This cannot be used as it is written.": "ასე ჩაწერილი არ გამოდგება.",
  "This document refers to other files. Bundle it into one, and choose that.":
    "დოკუმენტი სხვა ფაილებს მიუთითებს. გააერთიანეთ ერთ ფაილად და ის აირჩიეთ.",
  "This does not exist, or has been deleted.": "ეს არ არსებობს ან წაშლილია.",
  "This file is not an OpenAPI document that Tether can read.":
    "Tether ამ ფაილს OpenAPI დოკუმენტად ვერ კითხულობს.",
  "This is not a secret key in use. One begins with tsk_.":
    "ეს მოქმედი საიდუმლო გასაღები არ არის. ასეთი გასაღები tsk_-ით იწყება.",
  "This is too large. Split it, or send less.": "ზომა ძალიან დიდია. დაყავით ან ნაკლები გაგზავნეთ.",
  "This message is too long. Shorten it.": "შეტყობინება ძალიან გრძელია. შეამოკლეთ.",
  "This site is being read now. Wait until that ends.":
    "ეს საიტი ახლა იკითხება. დაელოდეთ დასრულებას.",
  "Tether got no token. Check this field.": "Tether-მა ტოკენი ვერ მიიღო. შეამოწმეთ ეს ველი.",
  "Turn the webhook on first.": "ჯერ ვებჰუკი ჩართეთ.",
  "This Tether cannot store credentials until whoever runs it sets TETHER_ENCRYPTION_KEY.":
    "წვდომის მონაცემები ვერ შეინახება, სანამ ოპერატორი TETHER_ENCRYPTION_KEY-ს არ მიუთითებს.",
  "This Tether sends no mail. Sign in with the secret key.":
    "ეს Tether წერილებს არ აგზავნის. შედით საიდუმლო გასაღებით.",
  "Use a larger number.": "მიუთითეთ უფრო დიდი რიცხვი.",
  "Use a number.": "მიუთითეთ რიცხვი.",
  "Use a smaller number.": "მიუთითეთ უფრო მცირე რიცხვი.",
  "Use a whole number.": "მიუთითეთ მთელი რიცხვი.",
  "Use at least {limit} characters.": "გამოიყენეთ სულ მცირე {limit} სიმბოლო.",
  "Use {limit} or less.": "მიუთითეთ {limit} ან ნაკლები.",
  "Use {limit} or more.": "მიუთითეთ {limit} ან მეტი.",
  "Write a full address, such as https://shop.example/path.":
    "ჩაწერეთ სრული მისამართი, მაგალითად https://shop.example/path.",
  "Your plan has no deep analysis.": "თქვენს გეგმაში ღრმა ანალიზი არ შედის.",
};
