// Georgian for signing in, staff, keys and the audit trail, by its English.

export default {
  "A key is shown once, when it is made.": "გასაღები მხოლოდ ერთხელ, შექმნისას ჩანს.",
  "Add": "დამატება",
  "Add a member": "თანამშრომლის დამატება",
  "API keys": "API გასაღებები",
  "Copy it now": "დააკოპირეთ ახლავე",
  "Create": "შექმნა",
  "Days and months are counted in UTC.": "დღეები და თვეები UTC დროით ითვლება.",
  "Email": "ელფოსტა",
  "Email me a link": "გამომიგზავნეთ ბმული",
  "For a day": "ერთი დღე",
  "For an hour": "ერთი საათი",
  "How to raise a limit": "როგორ გავზარდოთ ლიმიტი",
  "If this address belongs to staff, a link is on its way. It works once, for 15 minutes.":
    "თუ ეს მისამართი თანამშრომელს ეკუთვნის, ბმული უკვე გზაშია. ის ერთჯერადია და 15 წუთი მოქმედებს.",
  "It signs tool calls, webhook events and customer tokens.":
    "ხელს აწერს ხელსაწყოების გამოძახებებს, ვებჰუკის მოვლენებსა და მომხმარებლის ტოკენებს.",
  "It will not be shown again.": "მეორედ აღარ გამოჩნდება.",
  "Key": "გასაღები",
  "Member": "თანამშრომელი",
  "Members sign in by a mailed link, get notices, and can do everything here.":
    "თანამშრომლები ელფოსტით მიღებული ბმულით შედიან, იღებენ შეტყობინებებს და აქ ყველაფრის უფლება აქვთ.",
  "New key": "ახალი გასაღები",
  "No staff yet. Add yourself first.": "თანამშრომლები ჯერ არ არიან. ჯერ საკუთარი თავი დაამატეთ.",
  "Not at all": "მაშინვე გაუქმდეს",
  "Optional": "არასავალდებულო",
  "Plan: {plan}": "გეგმა: {plan}",
  "Revoke": "გაუქმება",
  "Revoked": "გაუქმებულია",
  "Rotate": "განახლება",
  "Secret key": "საიდუმლო გასაღები",
  "Setting up? Use the secret key": "ახლა იწყებთ? შედით საიდუმლო გასაღებით",
  "Sign in": "შესვლა",
  "Sign in to Tether": "Tether-ში შესვლა",
  "Signing secret": "ხელმოწერის საიდუმლო",
  "Subject": "ობიექტი",
  "The old key goes on working": "ძველი გასაღები კიდევ იმუშავებს",
  "Tool calls and customer tokens will fail until your server has the new secret.":
    "ხელსაწყოები და მომხმარებლის ტოკენები არ იმუშავებს, სანამ თქვენს სერვერს ახალი საიდუმლო არ ექნება.",
  "User id": "ID სისტემაში",
  "Whatever uses {hint} stops working at once, sign-ins included.":
    "ყველაფერი, რაც ამ გასაღებს ({hint}) იყენებს, მაშინვე გაჩერდება, მათ შორის მისით დაწყებული სესიებიც.",
  "Who": "ვინ",
  "Who changed what, and when.": "ვინ, რა და როდის შეცვალა.",
  "Whoever runs this Tether can do it, with the admin key:":
    "ეს შეუძლია ამ Tether-ის ადმინისტრატორს, თავისი გასაღებით:",
  "{email} can now sign in.": "შესვლა უკვე შეუძლია: {email}.",
  "{email} will be signed out at once. Keys that they made go on working.":
    "{email} მაშინვე დაკარგავს წვდომას. მისი შექმნილი გასაღებები მუშაობას განაგრძობს.",
};
