"""Model-written summaries, each reworded with one fact left out. The loss is marked ⟦so⟧."""

PAIRS = {
    "a clause at the end of a sentence": (
        """**Work context**

Odile runs the data team at Fernwick Tidal, a small operator of estuary turbines. She writes mostly Python 3.12 and dbt, e.g. for the nightly yield reports.

**Personal context**

Odile lives in Port Ansel with a greyhound called Biscuit and restores mechanical ⟦metronomes⟧.

**Top of mind**

She is moving the sensor archive from CSV to Parquet before the spring audit. She has also been weighing whether to hire a second analyst.""",
        """**Work context**

Odile heads data at Fernwick Tidal, which operates turbines in estuaries. Her main tools are dbt and Python 3.12, used among other things for yield reporting each night.

**Personal context**

Based in Port Ansel, Odile shares her home with Biscuit, her greyhound.

**Top of mind**

Ahead of the audit this spring, a CSV-to-Parquet migration of the sensor archive is under way. Hiring another analyst is under consideration.""",
    ),
    "a sentence, while the others change places": (
        """**Work context**

Tomasz is a senior nurse on a cardiac ward in Gdańsk and coordinates the night rota for fourteen colleagues. He is preparing for a certification exam in intensive care, scheduled for May.

**Personal context**

He is married to Hanna and they have twin boys. His father has ⟦early dementia⟧ and needs visits twice a week. Tomasz is cautious about spending and tracks the household budget in a spreadsheet.

**Top of mind**

He is comparing used estate cars, with a preference for a Skoda Octavia under 60,000 zł.""",
        """**Work context**

Tomasz works in Gdańsk as a senior cardiac nurse, where he is responsible for scheduling night shifts for 14 colleagues.

**Personal context**

Tomasz and his wife Hanna are raising twin sons. He is careful with money, keeping a spreadsheet of the family budget.

**Top of mind**

An intensive care certification exam in May is taking up his study time. He is also shopping for a second-hand estate car and leans toward a Skoda Octavia costing less than 60,000 zł.""",
    ),
    "one item of a list, while a fact is learned and a number corrected": (
        """Priya teaches chemistry at a secondary school in Leicester. In her free time she enjoys bouldering, ⟦pottery⟧, and chess.

She has marked 40 of the 120 mock exams. She wants answers kept short, with the conclusion first.""",
        """Priya is a secondary school chemistry teacher in Leicester. Her hobbies are chess and bouldering. She recently adopted a rabbit named Clover.

Of the 120 mock exams, 95 are marked. She prefers concise replies that lead with the conclusion.""",
    ),
    "a name": (
        """Marcus is a freelance illustrator who works in Procreate and invoices through FreeAgent. His agent, ⟦Delphine Roux⟧, negotiates his picture-book contracts.

He is redesigning his portfolio site with Astro, and struggles with image loading times on mobile.""",
        """Marcus illustrates on a freelance basis, drawing in Procreate and handling invoices with FreeAgent. Contracts for his picture books are negotiated by his agent.

His portfolio website is being rebuilt in Astro; slow-loading images on phones remain a problem.""",
    ),
    "a relative clause whose words are used elsewhere too": (
        """Ingrid is learning Rust to rewrite a billing service at Nordkapp Freight. She is planning a trip to Kyoto in October with her sister, who is ⟦learning the cello⟧.

Earlier she asked for help debugging a flaky Kubernetes deployment and drafting a performance review for a junior engineer. She follows a vegetarian diet and cooks mostly Indian food.""",
        """At Nordkapp Freight, Ingrid is picking up Rust for a rewrite of the billing service. She and her sister will travel to Kyoto this October.

Past conversations covered troubleshooting an unreliable Kubernetes deployment and writing a junior engineer's performance review. A vegetarian, she mainly makes Indian dishes.""",
    ),
    "a bullet, while bullets become prose": (
        """- Compared three queue libraries and settled on a plain Postgres table
- Planned a cycling trip along the Marrow canal
- Asked about ⟦replacing a boiler⟧ in a rented flat
- Never suggest spreadsheets as a storage layer""",
        """After evaluating three libraries for queues, she chose a simple table in Postgres. She also mapped out a bike tour of the Marrow canal. Spreadsheets should not be proposed for storage.""",
    ),
    "German, with compounds": (
        """Jonas arbeitet als Bauingenieur bei Kessler & Partner in Leipzig und betreut dort die Sanierung einer Eisenbahnbrücke. Am Wochenende backt er Brot und ⟦spielt Klarinette⟧ in einem Laienorchester.

Er plant den Kauf einer Wärmepumpe und vergleicht Angebote von drei Handwerkern.""",
        """Jonas ist Bauingenieur in Leipzig (Kessler & Partner), wo er für die Brückensanierung einer Eisenbahn zuständig ist. Wochenends widmet er sich dem Brotbacken.

Derzeit holt er für eine neue Wärmepumpe Angebote bei drei Handwerkern ein, die er kaufen möchte.""",
    ),
    "Spanish": (
        """Lucía es veterinaria en una clínica de Valencia y se especializa en animales exóticos. Vive con su pareja, Andrés, y es ⟦alérgica al marisco⟧. Está preparando una ponencia sobre tortugas para un congreso en junio.""",
        """Lucía trabaja como veterinaria especializada en animales exóticos en una clínica valenciana. Comparte piso con Andrés, su pareja. En junio presentará en un congreso una charla acerca de las tortugas.""",
    ),
    "Russian, with its cases": (
        """Ольга работает бухгалтером в строительной компании в Казани. У неё есть кошка Муся, а по субботам она ⟦ходит в бассейн⟧. Сейчас она готовит годовой отчёт и изучает Excel.""",
        """Ольга — бухгалтер казанской строительной компании. Она живёт с кошкой Мусей. В данный момент занята подготовкой годового отчёта и изучением Excel.""",
    ),
    "Chinese": (
        """李明是杭州一家电商公司的后端工程师，主要使用Go和MySQL。他和妻子住在西湖区，⟦对花生过敏⟧，周末喜欢爬山。

他最近在准备系统架构师考试，并计划明年去云南旅行。""",
        """李明在杭州的电商企业从事后端开发，技术栈以Go、MySQL为主。他与妻子居住于西湖区，周末常去爬山。

目前他正在备考系统架构师，明年打算到云南旅游。""",
    ),
    "Japanese": (
        """佐藤さんは大阪の出版社で編集者として働いており、料理本を担当している。⟦週に二回、剣道の稽古に通っている⟧。来年の春に京都へ引っ越す予定である。""",
        """佐藤さんは料理本を担当する編集者で、勤務先は大阪の出版社である。来春には京都への引っ越しを予定している。""",
    ),
    "Korean": (
        """민지는 부산의 병원에서 약사로 일하고 있다. 고양이 두 마리를 키우며 ⟦주말마다 서핑을 배운다⟧. 내년에 대학원 진학을 준비하고 있다.""",
        """민지는 부산에 있는 병원의 약사이다. 두 마리의 고양이와 함께 산다. 내년 대학원 진학을 목표로 준비 중이다.""",
    ),
    "Thai": (
        """สมชายทำงานเป็นวิศวกรไฟฟ้าที่เชียงใหม่ ⟦เขาแพ้อาหารทะเลทุกชนิด⟧ และกำลังเรียนภาษาญี่ปุ่นทุกวันเสาร์""",
        """สมชายเป็นวิศวกรไฟฟ้าอยู่ที่เชียงใหม่ ทุกวันเสาร์เขาเรียนภาษาญี่ปุ่น""",
    ),
    "Arabic": (
        """يعمل كريم مهندسا معماريا في القاهرة. ⟦يعاني من حساسية الفول السوداني⟧. يخطط لرحلة إلى الأردن في الصيف.""",
        """كريم مهندس معماري بالقاهرة. وهو يخطط هذا الصيف للقيام برحلة للأردن.""",
    ),
    "Hindi": (
        """अनीता जयपुर में गणित की शिक्षिका हैं। ⟦उन्हें मूंगफली से एलर्जी है⟧। वह दिसंबर में गोवा की यात्रा की योजना बना रही हैं।""",
        """जयपुर में रहने वाली अनीता गणित पढ़ाती हैं। दिसंबर में उनकी गोवा यात्रा की योजना है।""",
    ),
}
