lesson_sources = files(
  '../cyt-json-file.c',
  'cyt-attempt.c',
  'cyt-check-lesson.c',
  'cyt-evidence.c',
  'cyt-lesson.c',
  'cyt-lesson-checks.c',
  'cyt-moves.c',
  'cyt-readings.c',
  'cyt-shape.c',
  'cyt-words.c',
)
