// Georgian for what screens of several kinds say, by its English.

export default {
  "Added": "დაემატა",
  "Asked by": "ავტორი",
  "Attempt {n}": "მცდელობა {n}",
  "Deep": "ღრმა",
  "Draft": "მონახაზი",
  "Event": "მოვლენა",
  "Inspect": "დეტალები",
  "Kind": "ტიპი",
  "Message": "შეტყობინება",
  "Name": "სახელი",
  "Remove": "წაშლა",
  "Status": "სტატუსი",
  "When": "როდის",
  "Write an answer": "პასუხის დაწერა",
};
