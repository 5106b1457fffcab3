// All that the page knows is kept in the browser, so that a reload loses nothing.
"use strict";

const state = {
  pair: "", text: "", encoding: "", columns: "", worst: false, page: 0,
  edits: {}, // By `editKey`: { text, confirmed }.
  ...JSON.parse(localStorage.getItem("smt")),
};

function save(changes = {}) {
  localStorage.setItem("smt", JSON.stringify(Object.assign(state, changes)));
}

// A document is too large for localStorage.
function withFiles(action) {
  return new Promise((resolve, reject) => {
    const opening = indexedDB.open("smt");
    opening.onupgradeneeded = () => opening.result.createObjectStore("files");
    opening.onerror = () => reject(opening.error);
    opening.onsuccess = () => {
      const transaction = opening.result.transaction("files", "readwrite");
      const request = action(transaction.objectStore("files"));
      transaction.oncomplete = () => resolve(request.result);
      transaction.onabort = () => reject(transaction.error);
      opening.result.close();
    };
  });
}

const storedFile = () => withFiles((files) => files.get("open"));
const storeFile = (file) => withFiles((files) => files.put(file, "open"));

// Two tabs would write over each other's edits, so the idle one follows.
addEventListener("storage", (event) => {
  if (event.key !== "smt") return;
  if (document.hidden) document.onvisibilitychange = () => location.reload();
  else location.reload();
});
