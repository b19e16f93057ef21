// Georgian for signing in, staff, keys and the audit trail, by its English.

export default {
  "A key is shown once, when it is made.": "გასაღები მხოლოდ ერთხელ, შექმნისას ჩანს.",
  "Add": "დამატება",
  "Add a member": "თანამშრომლის დამატება",
  "Added: {names}": "დაემატა: {names}",
  "Also approves and rejects actions.": "ასევე ადასტურებს და უარყოფს მოქმედებებს.",
  "An erased conversation": "წაშლილი საუბარი",
  "An invitation is on its way to {email}.": "მოწვევა იგზავნება მისამართზე {email}.",
  "API keys": "API გასაღებები",
  "Change role": "როლის შეცვლა",
  "Changed: {names}": "შეიცვალა: {names}",
  "CI key {end}": "CI გასაღები {end}",
  "Copy it now": "დააკოპირეთ ახლავე",
  "Create": "შექმნა",
  "Days and months are counted in UTC.": "დღეები და თვეები UTC დროით ითვლება.",
  "Does everything, including settings, keys and staff.":
    "მართავს ყველაფერს, მათ შორის პარამეტრებს, გასაღებებსა და თანამშრომლებს.",
  "Email": "ელფოსტა",
  "Email me a link": "გამომიგზავნეთ ბმული",
  "For a day": "ერთი დღე",
  "For an hour": "ერთი საათი",
  "Give this link to {email} alone. It signs them in once, until {when}.":
    "ეს ბმული მხოლოდ ამ თანამშრომელს გადაეცით: {email}. ის ერთჯერადია. ვადა: {when}.",
  "How to raise a limit": "როგორ გავზარდოთ ლიმიტი",
  "If this address belongs to staff, a link is on its way. It works once, for 15 minutes.":
    "თუ ეს მისამართი თანამშრომელს ეკუთვნის, ბმული უკვე გზაშია. ის ერთჯერადია და 15 წუთი მოქმედებს.",
  "Invite again": "ხელახლა მოწვევა",
  "It signs tool calls, webhook events and customer tokens.":
    "ხელს აწერს ხელსაწყოების გამოძახებებს, ვებჰუკის მოვლენებსა და მომხმარებლის ტოკენებს.",
  "It will not be shown again.": "მეორედ აღარ გამოჩნდება.",
  "Key": "გასაღები",
  "Last sign-in": "ბოლო შესვლა",
  "Member": "თანამშრომელი",
  "New key": "ახალი გასაღები",
  "No staff yet. Add yourself first.": "თანამშრომლები ჯერ არ არიან. ჯერ საკუთარი თავი დაამატეთ.",
  "Not at all": "მაშინვე გაუქმდეს",
  "Not for your role": "თქვენი როლისთვის მიუწვდომელია",
  "Not yet": "ჯერ არა",
  "Only an admin can open this screen.": "ამ გვერდს მხოლოდ ადმინი ხსნის.",
  "Optional": "არასავალდებულო",
  "Plan: {plan}": "გეგმა: {plan}",
  "Publishable key {end}": "საჯარო გასაღები {end}",
  "Reads conversations and replies.": "კითხულობს საუბრებს და პასუხობს.",
  "Removed: {names}": "წაიშალა: {names}",
  "Revoke": "გაუქმება",
  "Revoked": "გაუქმებულია",
  "Role": "როლი",
  "Rotate": "განახლება",
  "Secret key": "საიდუმლო გასაღები",
  "Secret key {end}": "საიდუმლო გასაღები {end}",
  "Setting up? Use the secret key": "ახლა იწყებთ? შედით საიდუმლო გასაღებით",
  "Sign in": "შესვლა",
  "Sign in to Tether": "Tether-ში შესვლა",
  "Sign-in link": "ბმული",
  "Signing secret": "ხელმოწერის საიდუმლო",
  "Subject": "ობიექტი",
  "The old key goes on working": "ძველი გასაღები კიდევ იმუშავებს",
  "This is your own role. Only an admin could give it back.":
    "ეს თქვენი როლია. მის დაბრუნებას მხოლოდ ადმინი შეძლებს.",
  "This Tether sends no mail, so you give each member their sign-in link yourself.":
    "ეს Tether წერილებს არ აგზავნის, ამიტომ შესასვლელ ბმულს თანამშრომლებს თავად გადასცემთ.",
  "Tool calls and customer tokens will fail until your server has the new secret.":
    "ხელსაწყოები და მომხმარებლის ტოკენები არ იმუშავებს, სანამ თქვენს სერვერს ახალი საიდუმლო არ ექნება.",
  "User id": "ID სისტემაში",
  "Whatever uses {hint} stops working at once, sign-ins included.":
    "ყველაფერი, რაც ამ გასაღებს ({hint}) იყენებს, მაშინვე გაჩერდება, მათ შორის მისით დაწყებული სესიებიც.",
  "Who": "ვინ",
  "Who changed what, and when.": "ვინ, რა და როდის შეცვალა.",
  "Who may sign in here, and what each may do.": "ვის შეუძლია აქ შესვლა და რისი უფლება აქვს თითოეულს.",
  "Whoever runs this Tether can do it, with the admin key:":
    "ეს შეუძლია ამ Tether-ის ადმინისტრატორს, თავისი გასაღებით:",
  "You are now signed in to {name} as {user}.": "ახლა შესული ხართ ანგარიშში „{name}“, როგორც {user}.",
  "You stay signed in. Anyone else who came in by this key, or by a link made with it, is then signed out.":
    "თქვენ სისტემაში დარჩებით. სხვები, ვინც ამ გასაღებით ან მისით შექმნილი ბმულით შევიდა, ამის შემდეგ წვდომას დაკარგავენ.",
  "Your own sign-in is one of them. To keep it, rotate the key instead.":
    "მათ შორისაა თქვენი სესიაც. მის შესანარჩუნებლად გასაღები განაახლეთ.",
  "{email} will be signed out at once. Keys that they made go on working.":
    "{email} მაშინვე დაკარგავს წვდომას. მისი შექმნილი გასაღებები მუშაობას განაგრძობს.",
};
