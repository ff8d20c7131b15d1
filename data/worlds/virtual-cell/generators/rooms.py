"""What the four small places have in common: how one flies there, the light and the haze."""

import vrml
from vectors import Pose, Vec, put


def surroundings(haze: Vec, visibility: float, speed: float, arrival: Pose, centre: Vec,
                 size: Vec) -> str:
    """The light is for visitors and furniture. Unseen walls keep them in a box of that size."""
    return f"""
NavigationInfo {{ type "FLY" headlight FALSE speed {speed:g} avatarSize [1 1 0.1] }}
Viewpoint {{
  fieldOfView 1 position {vrml.numbers(arrival.position)}
  orientation {vrml.numbers(arrival.axis_angle())}
}}
Background {{ skyColor {vrml.numbers(haze)} }}
Fog {{ color {vrml.numbers(haze)} fogType "EXPONENTIAL" visibilityRange {visibility:g} }}
DirectionalLight {{ direction 0.35 -0.8 -0.48 intensity 0.45 ambientIntensity 0.62 }}
{barrier(centre, size)}"""


def barrier(centre: Vec, size: Vec) -> str:
    """An unseen box, which can be neither entered nor left."""
    box = f"Shape {{ geometry Box {{ size {vrml.numbers(size)} }} }}"
    return f"Collision {{ proxy {vrml.placed(put(centre), box)} }}\n"
