"""The Chinese benchmarks' classes in English. 小儿 means "in children"."""

ENGLISH_NAMES = {
    "上呼吸道感染": "Upper respiratory infection",
    "小儿便秘": "Constipation",
    "小儿发热": "Fever",
    "小儿咳嗽": "Cough",
    "小儿感冒": "Common cold",
    "小儿手足口病": "Hand, foot and mouth disease",
    "小儿支气管炎": "Bronchitis",
    "小儿支气管肺炎": "Bronchopneumonia",
    "小儿消化不良": "Dyspepsia",
    "小儿腹泻": "Diarrhoea",
    "新生儿黄疸": "Neonatal jaundice",
    "肺炎": "Pneumonia",
    "过敏性鼻炎": "Allergic rhinitis",
}
