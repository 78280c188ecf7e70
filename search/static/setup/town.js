// Names the town by the device's position.

import { locate } from "../search/location.js";

const DECIMALS = 2; // About a kilometre, since it goes into the page's address.
const button = document.getElementById("locate");
const problem = document.getElementById("not-located");

button.hidden = false;
button.addEventListener("click", async () => {
  button.disabled = true;
  try {
    const { lat, lon } = await locate();
    button.form.near.value = [lat, lon].map((part) => Number(part).toFixed(DECIMALS)).join(", ");
    button.form.submit();
  } catch (error) {
    problem.textContent = problem.dataset[error.message];
    problem.hidden = false;
  }
  button.disabled = false;
});
