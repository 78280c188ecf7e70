// A label that fits several places ends in the position of the one that is meant. The place field
// shows it without that, and a hidden field keeps it whole for as long as the text is unchanged.

const POSITION = / \(-?\d+\.\d+, -?\d+\.\d+\)$/;

export function shownLabel(label) {
  return label.replace(POSITION, "");
}

export function setPlace({ near, picked }, label) {
  near.value = shownLabel(label);
  picked.value = label;
}

export function placeIn({ near, picked }) {
  return meantLabel(near.value, picked.value);
}

export function meantLabel(text, picked) {
  return text === shownLabel(picked) ? picked : text;
}
