"""How long jobs tell their caller what is going on."""


class Progress:
    """Receives news of a job. This one stays silent; subclass it to show something."""

    def step(self, description: str, done: int = 0, total: int | None = None) -> None:
        """The job has reached `done` of `total` units in the step described."""

    def note(self, message: str) -> None:
        """Something that the user should read."""


QUIET = Progress()
