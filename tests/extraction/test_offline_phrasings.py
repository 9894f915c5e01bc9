"""Invented consultations. Expected: `name` present, `-name` absent, `?name` uncertain."""

import unicodedata

import pytest

from spkgdiag.extraction.offline.extractor import OfflineExtractor

SIGNS = {"present": "", "absent": "-", "uncertain": "?"}
CASES = """
Doctor: Any rash? / Parent: None. => -rash
Doctor: Any fever or vomiting? / Patient: Just the fever. => fever, -vomiting
Doctor: Do you feel dizzy? => ?dizziness
She is negative for wheezing but has a cough. => -wheezing, cough
I can't stop coughing. => cough
His sister has a cough. He had hives last year. =>
Doctor: Come back if you get a fever. => ?fever
Doctor: Any chest pain? / Patient: I'm not sure. => ?chest pain
Denies fever, chills, or night sweats. => -fever, -chills, -night sweats
Denies nausea, palpitations, travel or headache. => -nausea, -palpitations, -headache
No fever, cough for three days. => -fever, cough
No fever, just a runny nose. => -fever, runny nose
No fever and no cough, but my throat is really sore. => -fever, -cough, sore throat
I don't smoke and I have a cough. => cough
I don't have a fever and feel dizzy. => -fever, dizziness
I haven't had any diarrhea or vomiting. => -diarrhoea, -vomiting
I don't think I have a fever. => -fever
I don't know why I keep sneezing. => sneezing
I have no appetite and no energy. => loss of appetite, fatigue
The cough won't go away. => cough
Paracetamol doesn't help the headache. => headache
Not only a cough but also a fever. => cough, fever
I couldn't sleep because of the cough. => insomnia, cough
I did not go to work due to a fever. => fever
My head doesn't hurt. => -headache
My head hurts and my nose is blocked. => headache, nasal congestion
Pain in my chest and swelling in my legs. => chest pain, leg swelling
I have back and neck pain. => back pain, neck pain
There is pain in my neck and shoulders. => neck pain, shoulder pain
I have chest pain and my arm is fine. => chest pain
My eyes are red, itchy and watery. => red eyes, itchy eyes, watery eyes
The pain came back. => pain
It burns when I pee. => painful urination
I threw up twice and I'm short of breath. => vomiting, shortness of breath
He coughed, wheezed and vomited. => cough, wheezing, vomiting
The crash of the painter's coffin. =>
The fever is gone but I still cough. => -fever, cough
Fever: no. Cough: yes. => -fever, cough
He is afebrile. => -fever
I might have a fever. => ?fever
My son has a fever. => fever
My daughter has a rash. I have a headache too. => rash
I have a cough. My son has a fever. => cough
My wife has a cough and I have a fever. => fever
My wife says I snore. => snoring
His mother reports vomiting. => vomiting
My friend told me to come about this rash. => rash
I have had a cough since last year. => cough
The headaches started two years ago. => headache
I had a rash last year and I have a fever. => fever
I had a rash two years ago, now I have a cough. => cough
I used to get nosebleeds. =>
No fever, but cough, headache and nausea. => -fever, cough, headache, nausea
No nausea and a stiff neck. => -nausea, stiff neck
I've never had a headache this bad. => headache
I had a fever but it's gone now. => -fever
My sister is ill. She has a cough. I have a rash. => rash
His sister has a cough. He has a fever. => fever
Doctor: Any headache? / Patient: My wife has one, but I don't. => -headache
Doctor: Any wheezing? / Patient: Only when I run. => wheezing
I get dizzy if I stand up. => dizziness
If I climb stairs I get chest pain. => chest pain
What if I get a fever? => ?fever
Can you help with my cough? => cough
I have a cough, is that bad? => cough
I took cough syrup. =>
My temperature was 39.2 last night. => fever
Doctor: Any fever? / Patient: Yes, since Monday. => fever
Doctor: Any fever? / Patient: Hmm. / Patient: No. => -fever
Doctor: Any fever? / Patient: Yeah, no. => -fever
Doctor: Any fever? / Patient: I don't think so. => -fever
Doctor: Any fever? / Patient: Not that I know of. => -fever
Doctor: Any fever? / Patient: Maybe. => ?fever
Doctor: Any fever? / Patient: No, but I have a cough. => -fever, cough
Doctor: Any fever? / Patient: No just a cough. => -fever, cough
Doctor: Any fever or rash? / Patient: Neither. => -fever, -rash
Doctor: Any fever or rash? / Patient: Both. => fever, rash
Doctor: Any fever or rash? / Patient: Yes, a rash. => ?fever, rash
Doctor: Any fever? / Doctor: Do you smoke? / Patient: Yes. => ?fever
Doctor: Any fever? / Patient: Hmm. / Doctor: Do you smoke? / Patient: Yes. => ?fever
Doctor: No fever, then? / Patient: Right. => -fever
Doctor: No fever? / Patient: No. => -fever
Doctor: Does your chest hurt? / Patient: It hurts a lot. => chest pain
Doctor: How long have you had the cough? / Patient: A week. => cough
Patient: I have a cough. / Doctor: Is the cough worse at night? / Patient: No. => cough
Doctor: Does anyone at home have a fever? / Patient: Yes. =>
Doctor: Can you tell me if you have a rash? / Patient: I do. => rash
Patient: I have a cough. / Doctor: If the cough stays, or you vomit, call. => cough, ?vomiting
Patient: No fever. / Patient: Actually I do have a fever. => fever
Patient: I have a fever. / Doctor: Do you still have a fever? / Patient: No. => -fever
Patient: I cough a lot. No cough at night. => cough
Doctor: How is your appetite? / Patient: Poor. => loss of appetite
患者：发烧了 / 医生：还发烧吗 / 患者：没有了 => -发热
医生：咳嗽有痰吗 / 患者：没有 => 咳嗽, -痰
宝宝昨晚发烧还咳嗽，没有呕吐 => 发热, 咳嗽, -呕吐
医生：有没有拉肚子？ / 患者：有 => 腹泻
医生：发烧了没有 / 患者：没有 => -发热
医生：咳不咳嗽 / 患者：不咳 => -咳嗽
医生：肚子疼不疼？头晕吗？ / 患者：不疼 => -腹痛, ?头晕
医生：有皮疹吗 / 患者：不清楚 => ?皮疹
不发烧，咳嗽，肚子有点疼 => -发热, 咳嗽, 腹痛
无发热、咳嗽、呕吐 => -发热, -咳嗽, -呕吐
不咳嗽有鼻涕 => -咳嗽, 鼻流涕
咳嗽不停，高烧不退 => 咳嗽, 发热
孩子没有精神，不想吃饭 => 精神软, 食欲不振
他姐姐咳嗽，宝宝发烧 => 发热
去年起过皮疹，现在头痛 => 头痛
医生：如果发烧就来医院 => ?发热
好像有点发烧 => ?发热
吃了止咳药和退烧药 =>
寶寶發燒，沒有嘔吐 => 发热, -呕吐
Tôi bị đau đầu, chóng mặt nhưng không sốt => đau đầu, chóng mặt, -sốt
Bác sĩ: Anh có sốt không? / Bệnh nhân: Dạ không. => -sốt
Bác sĩ: Cháu có ho không ạ / Mẹ: Dạ có ạ. => ho
BS: Có sốt hay nôn không? / BN: Chỉ sốt thôi. => sốt, -nôn
BS: Có khó thở không? / BN: Tôi không chắc. => ?khó thở
Con tôi bị tiêu chảy, bụng hơi đau => tiêu chảy, đau bụng
Chồng tôi bị ho. Năm ngoái tôi bị phát ban. =>
Bác sĩ: Nếu bị sốt thì quay lại. => ?sốt
Ho không ngừng, không ngủ được => ho, mất ngủ
Không ho không sốt, đau họng đau bụng => -ho, -sốt, đau họng, đau bụng
My sister is ill. She has a cough. => cough
My mother has a fever and is confused. => fever, confusion
I'm calling about my dad. He has chest pain. => chest pain
My mother has a cough. / Doctor: And you? / Patient: I have a headache. => headache
Cough since Monday. My mother has a fever. => cough
My mother has a cough. My father has a rash. =>
Carer: My dad vomited. / Doctor: Has your dad had a fever? / Carer: No. => vomiting, -fever
Mẹ tôi bị sốt và ho. => sốt, ho
Tôi không bị sốt, ho hay khó thở. => -sốt, -ho, -khó thở
Hôm qua tôi sốt, giờ hết rồi. => -sốt
I had a cough, but not any more. => -cough
Doctor: Any cough? / Patient: Not any more. => -cough
The cough and fever are gone. => -cough, -fever
I can't keep anything down. => vomiting
I have a metallic taste and I feel full quickly. => altered taste, early satiety
Doctor: Anything else? For example a rash. / Patient: None of those. => -rash
Doctor: Any fever? / Doctor: Do you smoke? / Patient: No to both. => -fever
Doctor: Any fever? / Patient: Hmm. / Doctor: Okay. / Patient: No. => -fever
Doctor: Any fever? / Patient: No. / Doctor: Fever would worry me. => -fever
Doctor: Fever, rash and cough are common. => ?fever, ?rash, ?cough
医生：别的地方难受吗？比如头晕 / 患者：没有 => -头晕
医生：头晕吗 / 医生：抽烟吗 / 患者：都没有 => -头晕
医生：查体见到皮疹，家里养猫吗 / 患者：没有 => 皮疹
医生：头晕吗 / 患者：就是想开个假条 => ?头晕
医生：存在脱水的可能 => ?脱水
医生：头晕吗 / 患者：没有熬夜 => ?头晕
医生：头痛三天有没有吃药 / 患者：没有 => 头痛
医生：最近接触过发烧的人吗 / 患者：有 =>
我来烧菜 =>
这算不上便秘 => -便秘
她是不是便秘 => ?便秘
头晕耳鸣没有 => -头晕, -耳鸣
打过预防针后头痛 => 头痛
Họ đi xem hồ cho vui =>
"""


@pytest.fixture(scope="module")
def extractor():
    return OfflineExtractor()


@pytest.mark.parametrize("case", CASES.strip().splitlines())
def test_phrasing(extractor, case):
    written, expected = case.replace(" / ", "\n").split(" =>")
    for form in ("NFC", "NFD"):
        text = unicodedata.normalize(form, written)
        (found,) = extractor.extract([text]).to_list()
        assert ", ".join(SIGNS[one["status"]] + one["symptom"] for one in found) == expected.strip()
        assert all(one["quote"] in text for one in found)


def test_a_guess_at_a_vague_category_is_no_finding():
    found = OfflineExtractor(["inflammation"]).extract(["Is it inflammation?", "Inflammation."])
    assert found.list.len().to_list() == [0, 1]


def test_two_causes_can_share_a_word():
    (found,) = (
        OfflineExtractor(["病毒感染", "细菌感染"]).extract(["也许是细菌或病毒感染"]).to_list()
    )
    assert {one["symptom"]: one["status"] for one in found} == dict.fromkeys(
        ["病毒感染", "细菌感染"], "uncertain"
    )
