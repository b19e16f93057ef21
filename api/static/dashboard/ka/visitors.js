// Georgian for the note on visitors' limits, by its English.

export default {
  "Some visitors' messages were turned away in the last {n} days.": "ბოლო {n} დღეში სტუმრების ზოგი შეტყობინება უარყოფილი იქნა.",
  "The visitors' share was used up: {n}. Together they may have {turns} turns a day and {percent}% of the budget.": "სტუმრების წილი ამოიწურა: {n}. მათ ერთად ეკუთვნით დღეში {turns} მიმართვა და ბიუჯეტის {percent}%.",
  "These limits keep room for customers who sign in. A developer can change them with PATCH /v1/tenant.": "ეს ლიმიტები ადგილს ავტორიზებულ მომხმარებლებს უნახავს. დეველოპერს მათი შეცვლა შეუძლია მოთხოვნით PATCH /v1/tenant.",
  "Too many from one address: {n}. The limit is {minute} a minute and {day} a day.": "ერთი მისამართიდან ზედმეტად ბევრი: {n}. ლიმიტია წუთში {minute} და დღეში {day}.",
};
