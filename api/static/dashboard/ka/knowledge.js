// Georgian for a document's page and for a site's schedule, by its English.

export default {
  "Answers draw on this text, so check its figures.": "პასუხები ამ ტექსტს ეყრდნობა, ამიტომ გადაამოწმეთ ციფრები.",
  "As Tether read it": "როგორ წაიკითხა Tether-მა",
  "Delete the site": "საიტის წაშლა",
  "Deleted pages: {n}": "წაშლილი გვერდები: {n}",
  "Every day": "ყოველდღე",
  "Every week": "ყოველკვირა",
  "Every {n} days": "{n} დღეში ერთხელ",
  "Next: {when}": "შემდეგი: {when}",
  "Only when I ask": "მხოლოდ ჩემი მოთხოვნით",
  "Optional. A title that you gave before stays, and the old file's name does not.":
    "არასავალდებულოა. თქვენ მიერ ადრე მითითებული სათაური დარჩება, ძველი ფაილის სახელი კი — არა.",
  "Pages: {n}": "გვერდები: {n}",
  "Part of a site forgotten": "საიტის ნაწილი წაიშალა",
  "Read again": "ხელახლა წაკითხვა",
  "Read now": "ახლავე წაკითხვა",
  "Reading the site again will not bring it back.": "საიტის ხელახლა წაკითხვა მას არ დააბრუნებს.",
  "Someone else changed this after you opened it. Upload again to replace their version.":
    "გახსნის შემდეგ ეს სხვამ შეცვალა. მისი ვერსიის ჩასანაცვლებლად ატვირთეთ ხელახლა.",
  "The old version still answers": "პასუხებში კვლავ ძველი ვერსია გამოიყენება",
  "Warnings: {n}": "გაფრთხილებები: {n}",
  "You can restore a page once the site has been read.": "გვერდის აღდგენას საიტის წაკითხვის დასრულების შემდეგ შეძლებთ.",
  "{start} will not be read again, and the pages that only it leads to will be forgotten.":
    "{start} აღარ წაიკითხება და წაიშლება გვერდები, რომლებამდეც მხოლოდ ის მიდის.",
};
