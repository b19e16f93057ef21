// Georgian for a document's page and for a site's schedule, by its English.

export default {
  "Answers draw on this text, so check its figures.": "პასუხები ამ ტექსტს ეყრდნობა, ამიტომ გადაამოწმეთ ციფრები.",
  "As Tether read it": "როგორ წაიკითხა Tether-მა",
  "Every day": "ყოველდღე",
  "Every week": "ყოველკვირა",
  "Every {n} days": "{n} დღეში ერთხელ",
  "Next: {when}": "შემდეგი: {when}",
  "Only when I ask": "მხოლოდ ჩემი მოთხოვნით",
  "Optional. A title that you gave before stays, and the old file's name does not.":
    "არასავალდებულოა. თქვენ მიერ ადრე მითითებული სათაური დარჩება, ძველი ფაილის სახელი კი — არა.",
  "Read again": "ხელახლა წაკითხვა",
  "Read from: {addresses}": "საწყისი მისამართები: {addresses}",
  "Read now": "ახლავე წაკითხვა",
  "Reading the site again will not bring it back.": "საიტის ხელახლა წაკითხვა მას არ დააბრუნებს.",
  "Someone else changed this after you opened it. Upload again to replace their version.":
    "გახსნის შემდეგ ეს სხვამ შეცვალა. მისი ვერსიის ჩასანაცვლებლად ატვირთეთ ხელახლა.",
  "The old version still answers": "პასუხებში კვლავ ძველი ვერსია გამოიყენება",
  "Warnings: {n}": "გაფრთხილებები: {n}",
};
