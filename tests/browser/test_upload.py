from playwright.sync_api import expect

import statkit as sk
from tests.browser.jupyterlab import NOTEBOOKS, running_notebook


def test_a_student_uploads_a_korean_spreadsheet_and_gets_its_model(tmp_path):
    names = {"litermil": "연료", "viktton": "차 무게"}
    file = tmp_path / "자동차.csv"
    cars = sk.load_dataset("cars")[list(names)].rename(columns=names)
    cars.to_csv(file, index=False, encoding="cp949")

    with running_notebook(NOTEBOOKS / "ko" / "12-your-own-data.ipynb") as page:
        bench = page.locator(".statkit-workbench")
        with page.expect_file_chooser() as chooser:
            bench.get_by_role("button").first.click()
        chooser.value.set_files(file)
        expect(bench).to_contain_text("자동차.csv")

        bench.get_by_role("listbox").select_option(index=1)
        bench.locator("button.mod-primary").click()
        expect(bench.locator("pre")).to_contain_text('sk.read_table("자동차.csv")')
        expect(bench).to_contain_text(f"{sk.cross_validate('연료 ~ `차 무게`', cars).rmse:.6g}")
        expect(bench.locator("img:visible")).to_have_count(2)
